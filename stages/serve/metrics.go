package serve

import (
	"context"
	"crypto/subtle"
	"crypto/tls"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"hone/events"
	"hone/events/jetlog"
	"hone/stages/fleet"
	"hone/stages/roster"
)

func serveMetrics(address string, k *keys, server *jetlog.Server, link fleet.Link) (bound string, stop func(), err error) {
	listener, err := tls.Listen("tcp", address, k.tls)
	if err != nil {
		return "", nil, fmt.Errorf("offer metrics: %w", err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(func(metrics chan<- prometheus.Metric) { collect(metrics, server, link) }))
	metrics := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+k.metricsToken)) != 1 {
			http.Error(w, "send the server's metrics.token as a bearer token", http.StatusUnauthorized)
			return
		}
		metrics.ServeHTTP(w, r)
	})
	quiet, _ := zap.NewStdLogAt(link.Logger, zap.InfoLevel) // the level is valid
	web := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, ErrorLog: quiet}
	go func() { _ = web.Serve(listener) }() // it ends when closed
	return listener.Addr().String(), func() { _ = web.Close() }, nil
}

func collect(metrics chan<- prometheus.Metric, server *jetlog.Server, link fleet.Link) {
	gauge := func(name, help string, value int, labels prometheus.Labels) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("hone_"+name, help, nil, labels), prometheus.GaugeValue, float64(value))
	}
	connections, messages, bytes := server.Usage()
	gauge("connections", "Clients connected to the server.", connections, nil)
	gauge("stored_messages", "Events and pieces of files in the store.", int(messages), nil)
	gauge("stored_bytes", "Size of the store.", int(bytes), nil)

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	status, err := fleet.Survey(ctx, link)
	if err != nil {
		link.Logger.Warn("could not survey the deployment", zap.Error(err))
		return
	}
	for _, stage := range events.AllStages {
		count := len(slices.DeleteFunc(slices.Clone(status.Stages), func(m roster.Member) bool { return m.Stage != stage }))
		gauge("stages", "Live processes of each stage.", count, prometheus.Labels{"stage": string(stage)})
	}
	for state, count := range map[string]int{"active": len(status.Active), "paused": len(status.Paused), "finished": len(status.Finished)} {
		gauge("runs", "Runs in each state.", count, prometheus.Labels{"state": state})
	}
	for _, run := range status.Active {
		stalled := 0
		if run.Stalled {
			stalled = 1
		}
		gauge("run_stalled", "Whether a run lacks a stage.", stalled, prometheus.Labels{"run": run.ID})
		gauge("run_configurations", "Configurations that a run has taken up.", run.Configurations, prometheus.Labels{"run": run.ID})
		gauge("run_samples", "Samples that a run has taken.", run.Samples, prometheus.Labels{"run": run.ID})
		for name, queue := range map[string]roster.Queue{"builds": run.Builds, "rounds": run.Rounds} {
			for state, count := range map[string]int{"waiting": queue.Waiting, "claimed": queue.Claimed} {
				gauge("run_jobs", "Open builds and rounds.", count, prometheus.Labels{"run": run.ID, "queue": name, "state": state})
			}
		}
	}
}
