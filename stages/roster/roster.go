// Package roster tracks who is present in a deployment.
//
// Each member publishes a heartbeat four times a lease. A member counts time in
// its own heartbeats as they come back from the server, so while it is frozen or
// cut off, or the server is down, it takes nobody else for dead.
package roster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"hone/stages/bell"
)

const (
	subject       = "hone.roster"
	beatsPerLease = 4
	// answerTime is how long a newcomer waits for the others to answer.
	answerTime = 250 * time.Millisecond
)

type beat struct {
	Member Member `json:"member"`
	// Tick numbers the regular beats, from 1.
	Tick    int  `json:"tick,omitempty"`
	Ask     bool `json:"ask,omitempty"`
	Leaving bool `json:"leaving,omitempty"`
	// Collect asks workers to empty their caches.
	Collect bool `json:"collect,omitempty"`
}

// A Roster is one member's view of all.
type Roster struct {
	connection *nats.Conn
	lease      time.Duration
	// Changed gets a value when the view may have changed, and Collect when
	// someone asks for caches to be emptied.
	Changed, Collect bell.Bell
	announce         bell.Bell
	leave            func()

	mutex  sync.Mutex
	self   Member
	others map[string]Member
	left   map[string]bool
	// clock counts this member's own beats, and heard holds its reading at the
	// last word of each member and each claim.
	clock int
	heard map[string]int

	tick             int
	ticked, advanced time.Time
	thawed           time.Time
}

// Join announces self, and returns once the others have had time to answer. A
// self without a stage only listens.
func Join(ctx context.Context, connection *nats.Conn, lease time.Duration, self Member) (*Roster, error) {
	self.ID, self.Since = strings.ToLower(rand.Text()[:10]), time.Now().UnixNano()
	r := &Roster{
		connection: connection, lease: lease, self: self, ticked: time.Now(),
		Changed: bell.New(), Collect: bell.New(), announce: bell.New(),
		others: map[string]Member{}, left: map[string]bool{}, heard: map[string]int{},
	}
	subscription, err := connection.Subscribe(subject, r.receive)
	if err != nil {
		return nil, err
	}
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	var beater sync.WaitGroup
	beater.Go(func() { r.beat(beating) })
	r.leave = func() {
		stop()
		beater.Wait()
		_ = subscription.Unsubscribe() // the connection may be gone
		r.publish(beat{Leaving: true})
	}
	r.Ask(ctx)
	return r, nil
}

// Ask has every member announce itself, and waits a moment for that.
func (r *Roster) Ask(ctx context.Context) {
	r.publish(beat{Ask: true})
	select {
	case <-ctx.Done():
	case <-time.After(answerTime):
	}
}

// Leave tells the others, so that they need not wait out the lease.
func (r *Roster) Leave() { r.leave() }

// AskToCollect asks every worker to empty its cache once it is idle.
func (r *Roster) AskToCollect() { r.publish(beat{Collect: true}) }

func (r *Roster) beat(ctx context.Context) {
	ticker := time.NewTicker(r.lease / beatsPerLease)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.announce:
			r.publish(beat{})
		case <-ticker.C:
			r.mutex.Lock()
			r.noteFreeze()
			r.tick++
			tick := r.tick
			r.mutex.Unlock()
			r.publish(beat{Tick: tick})
			r.Changed.Ring() // the connection's state may have
		}
	}
}

func (r *Roster) publish(b beat) {
	r.mutex.Lock()
	b.Member = r.self
	data, _ := json.Marshal(b) // it holds only text and numbers
	r.mutex.Unlock()
	_ = r.connection.Publish(subject, data) // a missed beat is what leases are for
}

func (r *Roster) receive(message *nats.Msg) {
	var b beat
	if json.Unmarshal(message.Data, &b) != nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch id := b.Member.ID; {
	case id == r.self.ID:
		// Beats that a broken link delivers in a heap count as one.
		if b.Tick == r.tick && b.Tick > 0 && time.Since(r.advanced) > r.lease/beatsPerLease/2 {
			r.advance()
		}
	case b.Collect:
		r.Collect.Ring()
	case b.Leaving:
		if _, known := r.others[id]; known {
			delete(r.others, id)
			r.left[id] = true
			r.Changed.Ring()
		}
	default:
		if b.Ask {
			r.announce.Ring()
		}
		if b.Member.Stage != "" {
			r.hear(b.Member)
		}
	}
}

func (r *Roster) hear(member Member) {
	for _, name := range append([]string{member.ID}, member.Holding...) {
		r.heard[name] = r.clock
	}
	before := r.others[member.ID]
	r.others[member.ID], before.Holding = member, member.Holding
	if !reflect.DeepEqual(before, member) {
		r.Changed.Ring()
	}
}

func (r *Roster) advance() {
	r.clock, r.advanced = r.clock+1, time.Now()
	maps.DeleteFunc(r.others, func(id string, _ Member) bool { return r.clock-r.heard[id] > beatsPerLease })
	// A claim that is forgotten only waits out one more lease.
	maps.DeleteFunc(r.heard, func(_ string, heard int) bool { return r.clock-heard > 100*beatsPerLease })
	r.Changed.Ring()
}

// Update changes this member's description. With now it is announced at once,
// and otherwise with the next beat.
func (r *Roster) Update(now bool, change func(self *Member)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if change(&r.self); now {
		r.announce.Ring()
	}
}

// Self returns this member's fixed description.
func (r *Roster) Self() Member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	self := r.self
	self.Holding, self.Declined = nil, nil
	return self
}

// Others lists the other live members, oldest first.
func (r *Roster) Others() []Member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.SortedFunc(maps.Values(r.others), Seniority)
}

// Seniority orders members from the oldest. Clocks may be wrong, but all
// members see the same order.
func Seniority(a, b Member) int {
	return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.ID, b.ID))
}

// Lapsed reports whether another worker's claim is void, and whether that is
// because the worker was lost rather than took its leave.
func (r *Roster) Lapsed(worker, claim string) (void, lost bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.left[worker] {
		return true, false
	}
	if _, known := r.heard[claim]; !known {
		r.heard[claim] = r.clock
	}
	lost = r.clock-r.heard[claim] > beatsPerLease
	return lost, lost
}

// FrozenSince reports whether this process has stood still for a lease since
// then. If the whole host did, what it timed meanwhile is wrong.
func (r *Roster) FrozenSince(then time.Time) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.noteFreeze()
	return r.thawed.After(then)
}

func (r *Roster) noteFreeze() {
	now := time.Now()
	if now.Sub(r.ticked) > r.lease {
		r.thawed = now
	}
	r.ticked = now
}
