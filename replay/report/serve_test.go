package report

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"hone/events"
	"hone/runner/hostlock"
)

func TestALivePageChangesOnlyBetweenRounds(t *testing.T) {
	t.Parallel()
	log, resume := tuning(), make(chan struct{})
	live := &Live{Lock: hostlock.For("test " + t.TempDir()), Follow: func(_ context.Context, deliver func(events.Event) error) error {
		for i, e := range log {
			if i == len(log)/2 {
				<-resume
			}
			if err := deliver(e); err != nil {
				return err
			}
		}
		return nil
	}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served := make(chan error, 1)
	go func() { served <- live.Serve(ctx, listener) }()
	get := func(host, query string, patience time.Duration) string {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+listener.Addr().String()+"/"+query, nil)
		request.Host = host
		response, err := (&http.Client{Timeout: patience}).Do(request)
		if err != nil {
			return ""
		}
		defer func() { _ = response.Body.Close() }()
		body, _ := io.ReadAll(response.Body)
		return response.Status + "\n" + string(body)
	}
	after := func(page string) string {
		_, rest, _ := strings.Cut(page, `data-version="`)
		version, _, _ := strings.Cut(rest, `"`)
		return "?after=" + version
	}

	for _, host := range []string{"report.example", "localhost.example:80", "127.0.0.1.example"} {
		if page := get(host, "", time.Minute); !strings.HasPrefix(page, "403") || strings.Contains(page, "<html") {
			t.Errorf("as %s: %s", host, page)
		}
	}
	get("localhost", "", time.Minute)
	endRound, err := live.Lock.Exclusive(ctx)
	if err != nil {
		t.Fatal(err)
	}
	page := get("localhost:8000", "", time.Minute)
	if !strings.Contains(page, "unfinished, updating") || !strings.Contains(page, "<script>") {
		t.Fatalf("during a round: %s", page)
	}
	close(resume)
	if !testing.Short() && get("127.0.0.1", after(page), shortestRest+shortestRest/2) != "" {
		t.Error("the page was drawn while a round was being timed")
	}
	for endRound(); after(page) != "?after=0"; {
		if page = get("127.0.0.1", after(page), time.Minute); page == "" {
			t.Fatal("the page was not drawn again")
		}
	}
	var still strings.Builder
	if err := fold(t, log).Page().Write(&still); err != nil || page != "200 OK\n"+still.String() {
		t.Errorf("the last page is not the run's report: %v", err)
	}
	if stop(); !errors.Is(<-served, context.Canceled) {
		t.Error("serving did not end as cancelled")
	}
}
