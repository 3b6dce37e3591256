package dynatree

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Predict returns the mean and variance of a new response at each point. The
// variance includes noise; choosing the largest is active learning after
// MacKay (1992), or ALM. With fewer than two rows it is 1.
func (c *Cloud) Predict(points [][]float64) (mean, variance []float64) {
	mean, variance = make([]float64, len(points)), make([]float64, len(points))
	r, f := c.newRouter(points, nil), newFit(&c.data)
	if c.Len() < 2 {
		for i := range points {
			mean[i], variance[i] = c.forest.cells[0].mean, 1
		}
		return mean, variance
	}
	// West's weighted update, since E[μ²] - E[μ]² cancels when noise is slight.
	seen := make([]float64, len(points))
	r.visit = func(leaf *cell, particles int32, points, _ []int32) {
		f.set(&leaf.moments)
		weight, noise := float64(particles), f.noise()
		for _, p := range points {
			value, leverage := f.at(r.points, p)
			seen[p] += weight
			miss, share := value-mean[p], weight/seen[p]
			mean[p] += miss * share
			variance[p] += weight * (noise*(1+leverage) + miss*miss*(1-share))
		}
	}
	r.descend(0, indices(len(points)), nil)
	floats.Scale(1/float64(c.options.Particles), variance)
	return mean, variance
}

// ALC returns by how much one more row at each candidate is expected to lower
// the predictive variance, on average over the references: active learning
// after Cohn (1996). With no references the average is over the box around
// the rows and the candidates, where an input that is always 0 or 1 takes just
// those values. With fewer than two rows every score is 1.
func (c *Cloud) ALC(candidates, references [][]float64) []float64 {
	r, f := c.newRouter(candidates, references), newFit(&c.data)
	if c.Len() < 2 {
		return slices.Repeat([]float64{1}, len(candidates))
	}
	scores := make([]float64, len(candidates))
	region, unused := newMoments(len(c.data.regressors)), make([]float64, len(references))
	r.visit = func(leaf *cell, particles int32, points, inside []int32) {
		share := r.box.share
		if len(references) > 0 {
			share = float64(len(inside)) / float64(len(references))
		}
		if share == 0 {
			return
		}
		f.set(&leaf.moments)
		weight := share * f.noise() * float64(particles) / float64(c.options.Particles)
		if !f.sloped {
			gain := weight / float64(f.n) / float64(f.n+1)
			for _, p := range points {
				scores[p] += gain
			}
			return
		}
		region.clear()
		if len(references) > 0 {
			f.add(&region, r.references, unused, inside...)
		} else {
			r.box.describe(&region, c.data.regressors)
		}
		for _, p := range points {
			scores[p] += weight * f.reduction(r.points, p, &region)
		}
	}
	r.descend(0, indices(len(candidates)), indices(len(references)))
	return scores
}

// describe sets m to the mean and covariance of a uniform point of the box.
func (b *box) describe(m *moments, regressors []int) {
	m.n = 1
	for k, j := range regressors {
		width := b.high[j] - b.low[j]
		m.x.mean[k], m.x.scatter[k][k] = b.low[j]+width/2, width*width/12
		if b.binary[j] {
			m.x.scatter[k][k] = width * width / 4
		}
	}
}

// reduction returns the mean of (1/n + xᵀGr)² / (1+h(x)) over the points r of a
// region in a sloped leaf. That is quadratic in r, so it needs only the
// region's mean and covariance.
func (f *fit) reduction(columns [][]float64, point int32, region *moments) float64 {
	_, leverage := f.at(columns, point)
	g := f.offset[:len(f.x.mean)] // from L⁻¹x to Gx
	for k := len(g) - 1; k >= 0; k-- {
		g[k] /= f.factor[k][k]
		floats.AddScaled(g[:k], -g[k], f.factor[k][:k])
		g[k] *= f.scale[k]
	}
	centre, spread := 1/float64(f.n), 0.0
	for k, row := range region.x.scatter[:len(g)] {
		centre += g[k] * (region.x.mean[k] - f.x.mean[k])
		spread += g[k] * (g[k]*row[k] + 2*floats.Dot(g[:k], row[:k]))
	}
	return (centre*centre + max(spread, 0)/float64(region.n)) / (1 + leverage)
}
