package replay

import "hone/events"

// A failureTally counts a run's failures by status, and keeps the first of each.
type failureTally struct {
	Failures map[events.Status]int
	examples map[events.Status]string
}

// tally takes an event that the ledger has folded.
func (f *failureTally) tally(ledger *events.Ledger, body events.Body) {
	switch b := body.(type) {
	case *events.Started:
		f.Failures, f.examples = map[events.Status]int{}, map[events.Status]string{}
	case *events.Built:
		f.note(ledger, b.Trial, b.Status, b.Detail)
	case *events.Sample:
		f.note(ledger, b.Trial, b.Status, b.Detail)
	}
}

func (f *failureTally) note(ledger *events.Ledger, trial int, status events.Status, detail string) {
	if status.Failed() {
		if f.Failures[status]++; f.Failures[status] == 1 {
			f.examples[status] = ledger.Describe(ledger.Trials[trial]) + ": " + detail
		}
	}
}
