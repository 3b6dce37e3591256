package hostlock

import (
	"context"
	"path/filepath"
	"testing"
	"time"
)

func TestExclusion(t *testing.T) {
	lock := Lock{path: filepath.Join(t.TempDir(), "host")}
	type acquire func(context.Context) (func(), error)
	for name, c := range map[string]struct {
		first, second acquire
		together      bool
	}{
		"two builds":      {lock.Shared, lock.Shared, true},
		"build and round": {lock.Shared, lock.Exclusive, false},
		"round and build": {lock.Exclusive, lock.Shared, false},
		"two rounds":      {lock.Exclusive, lock.Exclusive, false},
	} {
		release, err := c.first(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if releaseSecond, err := c.second(ctx); (err == nil) != c.together {
			t.Errorf("%s: got %v", name, err)
		} else if err == nil {
			releaseSecond()
		}
		cancel()
		release()
	}
}
