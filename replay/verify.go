// Package replay reads history. It verifies a run's decisions, summarises and
// exports its samples, and simulates strategies on recorded oracles.
package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"hone/events"
	"hone/stages"
)

// A Source passes a run's events to deliver, in order.
type Source func(deliver func(events.Event) error) error

// A Verification counts what Verify checked.
type Verification struct {
	Events, Decisions int
}

// Verify recomputes every decision from the events that its stage had seen,
// and fails at the first that differs.
func Verify(source Source) (Verification, error) {
	var log []events.Event
	var ledger events.Ledger
	var checked Verification
	drivers := stages.Drivers()
	var difference error
	err := source(func(e events.Event) error {
		if difference != nil {
			return nil // the rest is read to tell whether the log is damaged
		}
		if err := ledger.Fold(e); err != nil {
			return err
		}
		log = append(log, e)
		checked.Events++
		for _, driver := range drivers {
			if driver.Stage != e.Stage() {
				continue
			}
			checked.Decisions++
			if err := verifyDecision(driver, log, e); err != nil {
				difference = fmt.Errorf("event %d (%s of the %s) does not replay: %w\n%s", e.Seq, e.Body.Kind(), e.Stage(), err, cause(&ledger))
			}
		}
		return nil
	})
	if difference != nil && err == nil {
		return checked, fmt.Errorf("%w\nThis is not damage: all of the log passes its checks", difference)
	}
	return checked, errors.Join(difference, err)
}

func verifyDecision(driver *stages.Driver, log []events.Event, logged events.Event) error {
	if logged.Seen >= logged.Seq || logged.Seen < driver.Seen() {
		return fmt.Errorf("it cannot have been decided at event %d", logged.Seen)
	}
	for _, e := range log[driver.Seen():logged.Seen] {
		if err := driver.Fold(e); err != nil {
			return err
		}
	}
	computed, decided := driver.Decide()
	if !decided {
		return fmt.Errorf("nothing follows from the first %d events", logged.Seen)
	}
	computed.Time = logged.Time
	want, err := events.Encode(logged)
	if err != nil {
		return err
	}
	if got, err := events.Encode(computed); err != nil || bytes.Equal(want, got) {
		return err
	}
	return fmt.Errorf("\n  logged:   %s\n  computed: %s", abridge(logged), abridge(computed))
}

func abridge(e events.Event) string {
	body, _ := json.Marshal(plain(e.Body)) // plain gives only what JSON can hold
	return fmt.Sprintf("step %d, %s %.400s", e.Step, e.Body.Kind(), body)
}

func cause(ledger *events.Ledger) string {
	if ledger.Logic != stages.Logic {
		return fmt.Sprintf("The strategies have changed: the run used version %d of the deciding stages and this hone has version %d. `hone --version` shows which a release has.", ledger.Logic, stages.Logic)
	}
	for _, platform := range append([]string{ledger.Session.Platform}, ledger.Session.Capacity.Platforms...) {
		if platform != stages.Platform() {
			return fmt.Sprintf("Floating point differs between platforms: the run was on %q and this is %q.", platform, stages.Platform())
		}
	}
	return "The run had this version of the strategies and this platform, so its events were rewritten or hone is at fault."
}
