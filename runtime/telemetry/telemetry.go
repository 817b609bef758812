// Package telemetry reports what each frame and decision cost, as OpenTelemetry
// spans and metrics, and as a file that Perfetto opens.
//
// The loop only copies timestamps and adds to counters. Spans are built
// afterwards, on another goroutine, and only for the frames that are kept.
//
// It is the lower level: a game should start with plugins/bots.
package telemetry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	"golang.org/x/time/rate"

	"github.com/dugout-bots/dugout/runtime/logqueue"
)

const (
	scope = "github.com/dugout-bots/dugout"
	// defaultSampleEvery is prime, so that samples fall on every phase of a brain's cadence.
	defaultSampleEvery = 601
	queueFrames        = 512
	shutdownTime       = 500 * time.Millisecond
)

// Options says what to report, besides what the OTEL_* variables ask for.
type Options struct {
	TraceFile string
	// SampleEvery keeps one ordinary frame in this many. With 0 it comes from
	// OTEL_TRACES_SAMPLER_ARG, or is 601.
	SampleEvery int
	// Headless lets the loop wait for the file's writer rather than drop frames.
	Headless bool
	// Prometheus turns Handler on.
	Prometheus bool
	Log        *slog.Logger
	// LogQueue, if set, has the lines that it drops counted.
	LogQueue *logqueue.Writer
}

// Telemetry is shared by all the lobbies of a process. A nil one reports nothing.
type Telemetry struct {
	options Options
	metrics *metrics
	sinks   []sink

	kept, free chan *frame
	stop, done chan struct{}
}

// sink receives kept frames, one at a time.
type sink interface {
	write(*frame)
	close(context.Context) error
}

// New returns nil if there is nowhere to report to.
func New(ctx context.Context, options Options) (*Telemetry, error) {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	if options.SampleEvery <= 0 {
		options.SampleEvery = defaultSampleEvery
		if share, err := strconv.ParseFloat(os.Getenv("OTEL_TRACES_SAMPLER_ARG"), 64); err == nil && share >= 0 {
			options.SampleEvery = max(int(1/max(share, 1e-9)+0.5), 1)
		}
	}
	if options.TraceFile == "" && !options.Prometheus && !exports("TRACES") && !exports("METRICS") {
		return nil, nil
	}
	complaints := rate.Sometimes{Interval: time.Minute}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) {
		complaints.Do(func() { options.Log.Warn("telemetry was not exported", "cause", err) })
	}))
	// A malformed OTEL_RESOURCE_ATTRIBUTES still leaves a usable resource.
	service, _ := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "dugout")), resource.WithFromEnv())

	t := &Telemetry{
		options: options, stop: make(chan struct{}), done: make(chan struct{}),
		kept: make(chan *frame, queueFrames), free: make(chan *frame, queueFrames),
	}
	var err error
	t.metrics, err = newMetrics(ctx, service, &options)
	if err != nil {
		return nil, err
	}
	go t.drain()
	if err := t.addSinks(ctx, service); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Telemetry) addSinks(ctx context.Context, service *resource.Resource) error {
	if exports("TRACES") {
		spans, err := newSpanSink(ctx, service)
		if err != nil {
			return err
		}
		t.sinks = append(t.sinks, spans)
	}
	if t.options.TraceFile != "" {
		file, err := newFileSink(t.options.TraceFile)
		if err != nil {
			return fmt.Errorf("the trace file: %w", err)
		}
		t.sinks = append(t.sinks, file)
	}
	if len(t.sinks) > 0 {
		for range queueFrames {
			t.free <- new(frame)
		}
	}
	return nil
}

// exports reports whether the environment asks for OTLP for "TRACES" or "METRICS".
func exports(signal string) bool {
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	if exporter := os.Getenv("OTEL_" + signal + "_EXPORTER"); exporter != "" {
		return strings.Contains(exporter, "otlp")
	}
	return otlpSetting(signal, "ENDPOINT") != ""
}

func otlpSetting(signal, name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

func (t *Telemetry) drain() {
	defer close(t.done)
	for {
		select {
		case f := <-t.kept:
			for _, s := range t.sinks {
				s.write(f)
			}
			t.free <- f
		case <-t.stop:
			if len(t.kept) == 0 {
				return
			}
		}
	}
}

// Handler serves the metrics to Prometheus, if Options.Prometheus is set.
func (t *Telemetry) Handler() http.Handler {
	if t == nil || t.metrics.handler == nil {
		return http.NotFoundHandler()
	}
	return t.metrics.handler
}

// Close flushes, after the lobbies have stopped. It gives a collector half a
// second, and returns only the trace file's errors.
func (t *Telemetry) Close() (err error) {
	if t == nil {
		return nil
	}
	close(t.stop)
	<-t.done
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTime)
	defer cancel()
	flushed := make(chan error, 1)
	go func() { flushed <- t.metrics.provider.Shutdown(ctx) }()
	for _, s := range t.sinks {
		err = errors.Join(err, s.close(ctx))
	}
	if cause := <-flushed; cause != nil {
		otel.Handle(cause)
	}
	return err
}
