      SUBROUTINE OLD(N, A, X)
      DOUBLE PRECISION A(20,N), X(N), S
      DO 5 I = 1.5
      DO 10 J = 1, N
C want depth=2 trips=20 statements=1 float_adds=1 float_muls=1 unit_stride=1 invariant=1 end_line=9
      DO 10 I = 1,
     &          20
   10 A(I,J) = A(I,J)
     1       + X(J) * 2
      S = S * S
* want depth=1 statements=1 reductions=1 max_stride=160 float_muls=0
      D O 20, J=1,N                                                     COL73,(
         S = S + A(1,J)
   20 CONTINUE
      S = S * S
C$OMP PARALLEL DO
C$OMP&PRIVATE(I)
      DO J = 1, N
c want depth=2 openmp=true float_pows=1
	DO I = 1,
	1 20
	A(I,J) = S ** I
	END DO
      ENDDO
      END
