package telemetry

import (
	"context"
	"os"
	"strings"
	"sync"

	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// Autoexport makes the exporters. It takes its settings from the process's environment alone, and
// only one exporter in lower case at a time, so it is called with the variables rewritten for the moment.
var autoexporting struct {
	sync.Mutex
	register sync.Once
	producer sdkmetric.Producer // for the reader that is being made
}

const producersVariable, producerName = "OTEL_METRICS_PRODUCERS", "dugout"

// rewrite sets variables until restore is called. The caller holds autoexporting.
func rewrite(values map[string]string) (restore func()) {
	var undo []func() error
	for name, value := range values {
		before, wasSet := os.LookupEnv(name)
		if wasSet {
			undo = append(undo, func() error { return os.Setenv(name, before) })
		} else {
			undo = append(undo, func() error { return os.Unsetenv(name) })
		}
		_ = os.Setenv(name, value) // it fails only for a name or a value that no environment can hold
	}
	return func() {
		for _, step := range undo {
			_ = step()
		}
	}
}

// makeEach returns what create makes of each of a signal's exporters. One that cannot be made is left out, with a warning.
func makeEach[T any](e environment, s signal, names []string, create func(json bool) (T, error)) (all []T) {
	for _, name := range names {
		protocol := ""
		if name == "otlp" {
			protocol = e.protocol(s)
		}
		restore := rewrite(map[string]string{s.exporterVariable(): name, s.otlpVariables("PROTOCOL")[0]: protocol})
		made, err := create(protocol == jsonProtocol) // which autoexport refuses
		restore()
		if err != nil {
			e.log.Warn("an OpenTelemetry exporter did not start", "variable", s.exporterVariable(), "exporter", name, "cause", err)
			continue
		}
		all = append(all, made)
	}
	return all
}

func (e environment) spanExporters(ctx context.Context, names []string) []sdktrace.SpanExporter {
	return makeEach(e, tracesSignal, names, func(json bool) (sdktrace.SpanExporter, error) {
		if json {
			return otlptracehttp.New(ctx, otlptracehttp.WithEncoding(otlptracehttp.EncodingJSON))
		}
		return autoexport.NewSpanExporter(ctx)
	})
}

func (e environment) metricReaders(ctx context.Context, names []string, producer sdkmetric.Producer) []sdkmetric.Reader {
	if len(names) == 0 {
		return nil
	}
	autoexporting.register.Do(func() {
		autoexport.RegisterMetricProducer(producerName, func(context.Context) (sdkmetric.Producer, error) { return autoexporting.producer, nil })
	})
	autoexporting.producer = producer
	defer func() { autoexporting.producer = nil }()
	defer rewrite(map[string]string{producersVariable: strings.TrimSuffix(producerName+","+os.Getenv(producersVariable), ",")})()
	e.choice("OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE", "cumulative") // the SDK converts only its own instruments
	return makeEach(e, metricsSignal, names, func(json bool) (sdkmetric.Reader, error) {
		if !json {
			return autoexport.NewMetricReader(ctx)
		}
		exporter, err := newJSONMetricExporter(ctx)
		if err != nil {
			return nil, err
		}
		return sdkmetric.NewPeriodicReader(exporter, sdkmetric.WithProducer(producer)), nil
	})
}
