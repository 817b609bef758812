package telemetry

import (
	"context"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// spanSink exports frames by OTLP. Its batcher drops spans rather than wait for a collector.
type spanSink struct {
	provider *sdktrace.TracerProvider
	tracer   trace.Tracer
}

func newSpanSink(ctx context.Context, service *resource.Resource) (*spanSink, error) {
	var exporter sdktrace.SpanExporter
	var err error
	if otlpSetting("TRACES", "PROTOCOL") == "grpc" {
		exporter, err = otlptracegrpc.New(ctx)
	} else {
		exporter, err = otlptracehttp.New(ctx)
	}
	if err != nil {
		return nil, err
	}
	// Frames are sampled before they get here.
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service), sdktrace.WithSampler(sdktrace.AlwaysSample()))
	return &spanSink{provider, provider.Tracer(scope)}, nil
}

func (s *spanSink) write(f *frame) { s.export(context.Background(), f.tree()) }

func (s *spanSink) export(ctx context.Context, node span) {
	ctx, started := s.tracer.Start(ctx, node.name, trace.WithTimestamp(node.start), trace.WithAttributes(node.attributes...))
	if node.err != nil {
		started.SetStatus(codes.Error, node.err.Error())
	}
	for _, child := range node.children {
		s.export(ctx, child)
	}
	started.End(trace.WithTimestamp(node.start.Add(node.took)))
}

func (s *spanSink) close(ctx context.Context) error {
	if err := s.provider.Shutdown(ctx); err != nil {
		otel.Handle(err)
	}
	return nil
}
