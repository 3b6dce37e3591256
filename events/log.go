package events

import (
	"context"
	"errors"
)

// ErrDuplicate says that a log already holds an event of that stage and key.
var ErrDuplicate = errors.New("the event is already stored")

// A Log is the events of one run, shared by its stages.
type Log interface {
	// Append stores e durably and returns its position, or ErrDuplicate.
	Append(ctx context.Context, e Event) (uint64, error)
	// Head returns the position of the last event, or 0.
	Head(ctx context.Context) (uint64, error)
	// Follow passes every event to deliver in order, from the first, and
	// waits for more until ctx ends or deliver fails.
	Follow(ctx context.Context, deliver func(Event) error) error
}

// A Decider is a stage that turns events into further events. It does no I/O
// and reads no clock, so a replay of its log repeats its decisions.
type Decider interface {
	// Fold absorbs e, which may be one of its own earlier outputs. The caller
	// delivers each event once, in log order.
	Fold(e Event) error
	// Decide returns the next event that follows from all that was folded, or
	// nil. Calling it changes no later answer. The caller folds the result
	// before it asks again.
	Decide() Body
}

// A Worker is a stage that acts on the world.
type Worker interface {
	// Task returns the work that an open assignment calls for. The task keeps
	// no hold on the ledger, and several may run at once.
	Task(ledger *Ledger, assignment *Assignment) Task
	// Close frees what the worker holds. No task may be running.
	Close()
}

// A Task does one piece of work and reports each result as it has it. An error
// is a fault of the host, such as a full disk: a failing program is a result.
type Task func(ctx context.Context, report func(Body) error) error
