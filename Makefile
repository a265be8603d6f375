DQTEST_CACHE ?= $(HOME)/.cache/dqsweep
PYTHON := $(DQTEST_CACHE)/venv/bin/python
export DQTEST_CACHE
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64

.PHONY: build dist tools test quick race lint bench evaluate nights

build:
	CGO_ENABLED=0 go build -ldflags '-X main.version=$(VERSION)' -o bin/dqsweep ./cmd/dqsweep

dist:
	scripts/dist.sh '$(VERSION)' $(PLATFORMS)

# The servers and tools of the tests. They are installed once, beside the build.
tools:
	scripts/install-all.sh

test: tools
	DQTEST_REQUIRE_STACK=1 go test -timeout 25m ./...
	scripts/test-airflow.sh

quick:
	go test -short ./...

race:
	go test -race -short ./...

lint: tools
	scripts/lint.sh

bench: build
	scripts/install-stack.sh
	go run ./internal/benchmark -dqsweep bin/dqsweep -python $(PYTHON) -dir $(DQTEST_CACHE)/bench

evaluate:
	go run ./internal/evaluation -shared ../shared

nights:
	go run ./internal/nights
