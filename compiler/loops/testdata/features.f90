module kernels
  implicit none
  integer, parameter :: nx = 10
  real(8) :: grid(5, 0:nx, nx + 2)
  type point
    real :: x, y(3)
  end type
contains
  pure subroutine scale(n, x, y, t)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n), t
    real(8), intent(inout) :: y(n)
    integer :: i
    ! want depth=1 trips=none statements=1 float_adds=1 float_muls=1 float_vars=3 loads=2 stores=1 unit_stride=2 int_ops=0 routine=scale
    do i = 1, n
      y(i) = y(i) + & ! do j = 1, 2
           & t*x(i)
    enddo
  end subroutine

  subroutine mixed(n, a, x, idx, p)
    integer :: n, i, j, k, idx(n)
    real(8) :: a(n, n), x(*), s, done
    type(point) :: p(n)
    !$omp parallel do &
    !$omp& private(s)
    rows: do j = 1, n
      ! want depth=2 openmp=true trips=5 float_adds=2 float_muls=2 float_divs=1 float_pows=1 math_calls=1 reductions=1 max_stride=80 no_directive=none
      cells: DO i = 1, nx, 2
        s = s + grid(1, i, j)**2 - sqrt(x(j))/dble(i)*2
      END DO cells
    end do rows
    !$omp end parallel do
    ! want openmp=false statements=7 branches=2 exits=1 calls=2 indirect=1 end_line=45
    do i = 1, n
      if (idx(i) < 0) exit
      if (idx(i) > 0) then
        call scale(1, x(idx(i)), a(1, 1), s)
        cycle
      else
        write (*, *) 'end do; do i = 1, 2 (', (k, k = 1, 3)
      end if
      done = 1.5
      ! the end
    end do
    ! want recurrences=1 max_stride=4096 trips=none
    do i = n, 2, -1
      a(1, i - 1) = a(1, i)
    end do
    ! want statements=1 float_muls=1 float_vars=2 no_directive=shares
    do i = 1, n; p(i)%y(2) = p(i)%x*2; end do
    ! want recurrences=1 float_divs=1 statements=1 no_directive=WHILE
    do while (s > 1)
      s = s/2
    end do
    ! want stores=1 unit_stride=1 no_directive=CONCURRENT
    do concurrent (i = 1:n)
      x(i) = 0
    end do
    !$omp parallel
    !$omp do collapse(2)
    do j = 1, n
      ! want openmp=true no_directive=OpenMP
      do i = 1, n
        a(i, j) = 0
      end do
    end do
    ! want openmp=true no_directive=none
    do i = 1, 2
      x(i) = 0
    end do
    !$omp end parallel
  end subroutine
end module
