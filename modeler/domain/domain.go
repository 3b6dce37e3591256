// Package domain describes the inputs of a learner as plain numbers.
package domain

// Input describes one parameter. A point holds, for each input, the number
// itself (booleans are 0 and 1) or, if Categorical, the index of a label.
type Input struct {
	Levels      []float64 // ascending; nil when continuous or more than 1024
	Min, Max    float64
	Integer     bool
	Log         bool // the user asked for a log scale
	Categorical bool
}
