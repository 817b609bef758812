package telemetry

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	promexporter "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/sdk/instrumentation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/resource"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/logqueue"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// maxSeries bounds the labels: further brains' names count as "other".
const maxSeries = 64

var bucketBounds = [...]time.Duration{
	10 * time.Microsecond, 25 * time.Microsecond, 50 * time.Microsecond, 100 * time.Microsecond, 250 * time.Microsecond, 500 * time.Microsecond,
	time.Millisecond, 2 * time.Millisecond, 4 * time.Millisecond, 8 * time.Millisecond, 16667 * time.Microsecond, 50 * time.Millisecond, 250 * time.Millisecond,
}

// histogram is ours because the SDK's own would cost 1% of a frame. The SDK reads it as a Producer.
type histogram struct {
	counts [len(bucketBounds) + 1]atomic.Uint64
	sum    atomic.Int64
}

func (h *histogram) add(d time.Duration) {
	bucket, _ := slices.BinarySearch(bucketBounds[:], d)
	h.counts[bucket].Add(1)
	h.sum.Add(int64(d))
}

type seriesKey struct {
	name   string
	loader brain.Loader
}

type brainSeries struct {
	labels attribute.Set
	cost   histogram
	notes  [seats.Swapped + 1]atomic.Int64
}

func (s *brainSeries) count(note *seats.Note) {
	s.notes[note.Kind].Add(1)
	if note.Kind == seats.Decided {
		s.cost.add(note.Cost.Total())
	}
}

type metrics struct {
	provider *sdkmetric.MeterProvider
	handler  http.Handler
	began    time.Time
	logQueue *logqueue.Writer // may be nil

	frameCost, frameLateness           histogram
	lateFrames, droppedFrames, lobbies atomic.Int64

	mu     sync.Mutex
	series map[seriesKey]*brainSeries
}

func newMetrics(ctx context.Context, service *resource.Resource, settings *Options) (*metrics, error) {
	m := &metrics{began: time.Now(), logQueue: settings.LogQueue, series: map[seriesKey]*brainSeries{}}
	options := []sdkmetric.Option{sdkmetric.WithResource(service)}
	if settings.Prometheus {
		registry := prometheus.NewRegistry()
		registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		reader, err := promexporter.New(promexporter.WithRegisterer(registry), promexporter.WithProducer(m), promexporter.WithoutScopeInfo())
		if err != nil {
			return nil, err
		}
		options, m.handler = append(options, sdkmetric.WithReader(reader)), promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	}
	if exports("METRICS") {
		var exporter sdkmetric.Exporter
		var err error
		if otlpSetting("METRICS", "PROTOCOL") == "grpc" {
			exporter, err = otlpmetricgrpc.New(ctx)
		} else {
			exporter, err = otlpmetrichttp.New(ctx)
		}
		if err != nil {
			return nil, err
		}
		options = append(options, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(exporter, sdkmetric.WithProducer(m))))
	}
	m.provider = sdkmetric.NewMeterProvider(options...)
	return m, nil
}

func (m *metrics) countFrame(f *frame) {
	m.frameCost.add(f.took)
	m.frameLateness.add(f.late)
	if f.overran() {
		m.lateFrames.Add(1)
	}
}

func (m *metrics) seriesOf(key seriesKey) *brainSeries {
	m.mu.Lock()
	defer m.mu.Unlock()
	key.name = strings.ToValidUTF8(key.name, "?")
	if m.series[key] == nil && len(m.series) >= maxSeries {
		key.name = "other"
	}
	if m.series[key] == nil {
		m.series[key] = &brainSeries{labels: attribute.NewSet(attribute.String("brain", key.name), attribute.String("loader", string(key.loader)))}
	}
	return m.series[key]
}

// Produce implements sdkmetric.Producer.
func (m *metrics) Produce(context.Context) ([]metricdata.ScopeMetrics, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var none attribute.Set
	var costs []metricdata.HistogramDataPoint[float64]
	var notes [seats.Swapped + 1][]metricdata.DataPoint[int64]
	for _, series := range m.series {
		costs = append(costs, m.buckets(&series.cost, series.labels))
		for kind := range notes {
			notes[kind] = append(notes[kind], m.point(&series.notes[kind], series.labels))
		}
	}
	var droppedLines atomic.Int64
	if m.logQueue != nil {
		droppedLines.Store(m.logQueue.Dropped())
	}
	return []metricdata.ScopeMetrics{{Scope: instrumentation.Scope{Name: scope}, Metrics: []metricdata.Metrics{
		seconds("dugout.frame.duration", "Time that a lobby's frame took.", m.buckets(&m.frameCost, none)),
		seconds("dugout.frame.lateness", "How far behind its deadline a frame started.", m.buckets(&m.frameLateness, none)),
		seconds("dugout.decision.duration", "Time that a decision took.", costs...),
		counter("dugout.decisions", "Answers that came in time.", notes[seats.Decided]...),
		counter("dugout.late_decisions", "Answers that did not.", notes[seats.Late]...),
		counter("dugout.faults", "Seats that went to the fallback.", notes[seats.Faulted]...),
		counter("dugout.restarts", "Seats that came back from the fallback.", notes[seats.Restarted]...),
		counter("dugout.swaps", "Seats that got a new brain.", notes[seats.Swapped]...),
		counter("dugout.late_frames", "Frames that ended after the next one was due.", m.point(&m.lateFrames, none)),
		counter("dugout.dropped_traces", "Frames not traced because the queue was full.", m.point(&m.droppedFrames, none)),
		counter("dugout.log_lines_dropped", "Log lines lost because their reader fell behind.", m.point(&droppedLines, none)),
		{Name: "dugout.lobbies", Description: "Lobbies running.", Data: metricdata.Gauge[int64]{DataPoints: []metricdata.DataPoint[int64]{m.point(&m.lobbies, none)}}},
	}}}, nil
}

func (m *metrics) point(value *atomic.Int64, labels attribute.Set) metricdata.DataPoint[int64] {
	return metricdata.DataPoint[int64]{Attributes: labels, StartTime: m.began, Time: time.Now(), Value: value.Load()}
}

func (m *metrics) buckets(h *histogram, labels attribute.Set) metricdata.HistogramDataPoint[float64] {
	point := metricdata.HistogramDataPoint[float64]{Attributes: labels, StartTime: m.began, Time: time.Now(), Sum: time.Duration(h.sum.Load()).Seconds()}
	for _, bound := range bucketBounds {
		point.Bounds = append(point.Bounds, bound.Seconds())
	}
	for i := range h.counts {
		count := h.counts[i].Load()
		point.BucketCounts, point.Count = append(point.BucketCounts, count), point.Count+count
	}
	return point
}

func seconds(name, help string, points ...metricdata.HistogramDataPoint[float64]) metricdata.Metrics {
	return metricdata.Metrics{Name: name, Description: help, Unit: "s", Data: metricdata.Histogram[float64]{Temporality: metricdata.CumulativeTemporality, DataPoints: points}}
}

func counter(name, help string, points ...metricdata.DataPoint[int64]) metricdata.Metrics {
	return metricdata.Metrics{Name: name, Description: help, Data: metricdata.Sum[int64]{Temporality: metricdata.CumulativeTemporality, IsMonotonic: true, DataPoints: points}}
}
