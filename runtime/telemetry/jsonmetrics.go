package telemetry

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	metricspb "go.opentelemetry.io/proto/otlp/metrics/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const defaultExportTimeout = 10 * time.Second

// newJSONMetricExporter is for the protocol http/json, which the SDK has for spans but not for metrics.
// Given a client, its exporter leaves the time-out and the certificates to that client.
func newJSONMetricExporter(ctx context.Context) (sdkmetric.Exporter, error) {
	secure, err := tlsSettings(metricsSignal)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Timeout: defaultExportTimeout, Transport: &jsonTransport{
		next:     &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: secure, IdleConnTimeout: time.Minute},
		compress: strings.EqualFold(metricsSignal.otlpSetting("COMPRESSION"), "gzip"),
	}}
	if ms, err := strconv.ParseUint(metricsSignal.otlpSetting("TIMEOUT"), 10, 32); err == nil {
		client.Timeout = time.Duration(ms) * time.Millisecond
	}
	return otlpmetrichttp.New(ctx, otlpmetrichttp.WithHTTPClient(client), otlpmetrichttp.WithCompression(otlpmetrichttp.NoCompression))
}

func tlsSettings(s signal) (*tls.Config, error) {
	settings := &tls.Config{}
	if path := s.otlpSetting("CERTIFICATE"); path != "" {
		authorities, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		settings.RootCAs = x509.NewCertPool()
		found := settings.RootCAs.AppendCertsFromPEM(authorities)
		if !found {
			return nil, fmt.Errorf("%s holds no PEM certificate", path)
		}
	}
	if path := s.otlpSetting("CLIENT_CERTIFICATE"); path != "" {
		own, err := tls.LoadX509KeyPair(path, s.otlpSetting("CLIENT_KEY"))
		if err != nil {
			return nil, err
		}
		settings.Certificates = []tls.Certificate{own}
	}
	return settings, nil
}

// jsonTransport turns each request's protobuf into OTLP's JSON. That differs from protobuf's own
// only in its numbered enums, and in the ids of traces, which these metrics do not have.
type jsonTransport struct {
	next     http.RoundTripper
	compress bool
}

func (t *jsonTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	_ = request.Body.Close()
	if err != nil {
		return nil, err
	}
	var exported metricspb.MetricsData // it has the fields of an export request
	if err := proto.Unmarshal(body, &exported); err != nil {
		return nil, err
	}
	body, err = protojson.MarshalOptions{UseEnumNumbers: true}.Marshal(&exported)
	if err != nil {
		return nil, err
	}
	converted := request.Clone(request.Context())
	converted.Header.Set("Content-Type", "application/json")
	if t.compress {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(body) // a buffer takes everything
		_ = packer.Close()
		body = packed.Bytes()
		converted.Header.Set("Content-Encoding", "gzip")
	}
	converted.Body, converted.ContentLength, converted.GetBody = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	return t.next.RoundTrip(converted)
}
