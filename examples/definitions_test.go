package examples

// A grid is a matrix in double precision.
type grid [][]float64

func fill(rows, cols int, cell func(r, c int) float64) grid {
	g := make(grid, rows)
	for r := range g {
		for c := range cols {
			g[r] = append(g[r], cell(r, c))
		}
	}
	return g
}

// at extends the grid by repeating its edges.
func (g grid) at(r, c int) float64 {
	return g[min(max(r, 0), len(g)-1)][min(max(c, 0), len(g[0])-1)]
}

func (g grid) laplacian(r, c int) float64 {
	return g.at(r-1, c) + g.at(r+1, c) + g.at(r, c-1) + g.at(r, c+1) - 4*g[r][c]
}

func (g grid) checksum() (sum float64) {
	for r, row := range g {
		for c, x := range row {
			sum += float64(1+(r*len(row)+c)%7) * x * x
		}
	}
	return sum
}

// scrambled returns the sequence from which the programs fill their inputs.
func scrambled() func(r, c int) float64 {
	state := uint32(1)
	return func(int, int) float64 {
		state = state*1664525 + 1013904223
		return float64(1 + state>>29)
	}
}

// definitions states each kernel a second time, as its variants share their code.
var definitions = map[string]func(rows, inner, cols int) grid{
	"heat": func(rows, _, cols int) grid {
		next := scrambled()
		t, power := fill(rows, cols, next), fill(rows, cols, next)
		for range 4 {
			t = fill(rows, cols, func(r, c int) float64 { return 0.95*t[r][c] + 0.2*t.laplacian(r, c) + 0.1*power[r][c] })
		}
		return t
	},
	"product": func(rows, inner, cols int) grid {
		next := scrambled()
		a, b := fill(rows, inner, next), fill(inner, cols, next)
		return fill(rows, cols, func(r, c int) (sum float64) {
			for k := range inner {
				sum += a[r][k] * b[k][c]
			}
			return sum
		})
	},
	"path": func(rows, _, cols int) grid {
		cost := fill(rows, cols, scrambled())
		for r := 1; r < rows; r++ {
			for c := range cols {
				cost[r][c] += min(cost.at(r-1, c-1), cost.at(r-1, c), cost.at(r-1, c+1))
			}
		}
		return cost[rows-1:]
	},
	"srad": func(rows, _, cols int) grid {
		image := fill(rows, cols, scrambled())
		for _, q0 := range []float64{0.5, 0.25} {
			k := fill(rows, cols, func(r, c int) float64 {
				here, laplacian, gradient := image[r][c], image.laplacian(r, c), 0.0
				for _, x := range []float64{image.at(r-1, c), image.at(r+1, c), image.at(r, c-1), image.at(r, c+1)} {
					gradient += (x - here) * (x - here)
				}
				qq := (8*gradient - laplacian*laplacian) / ((4*here + laplacian) * (4*here + laplacian))
				return min(1, q0*q0*(1+q0*q0)/(qq+q0*q0*q0*q0))
			})
			image = fill(rows, cols, func(r, c int) float64 {
				down := func(r int) float64 { return k.at(r, c) * (image.at(r, c) - image.at(r-1, c)) }
				across := func(c int) float64 { return k.at(r, c) * (image.at(r, c) - image.at(r, c-1)) }
				return image[r][c] + (down(r+1)-down(r)+across(c+1)-across(c))/8
			})
		}
		return image
	},
}
