# From the top of the clone: docker build -f examples/agones/Dockerfile -t dugout .
FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /dugout ./cmd/dugout && mkdir -m 1777 /empty

FROM scratch
COPY --from=build /dugout /dugout
COPY --from=build --chown=65532:65532 /empty /tmp
COPY examples/agones/serve.toml /serve.toml
# The weights are not part of the image: mount them here.
ENV DUGOUT_MODELS=/models
USER 65532:65532
EXPOSE 7420
ENTRYPOINT ["/dugout", "serve", "/serve.toml"]
