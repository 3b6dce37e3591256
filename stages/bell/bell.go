// Package bell wakes a loop that waits for something to change.
package bell

// A Bell holds one ring, so that none is missed and many count as one.
type Bell chan struct{}

// New returns a bell that has not rung.
func New() Bell { return make(Bell, 1) }

// Ring never waits.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
