DQTEST_CACHE ?= $(HOME)/.cache/dqsweep
PYTHON := $(DQTEST_CACHE)/venv/bin/python
export DQTEST_CACHE

.PHONY: build tools test quick lint bench evaluate nights

build:
	CGO_ENABLED=0 go build -o bin/dqsweep ./cmd/dqsweep

# The servers and tools of the tests. They are installed once, beside the build.
tools:
	scripts/install-all.sh

test: tools
	DQTEST_REQUIRE_STACK=1 go test -timeout 25m ./...
	scripts/test-airflow.sh

quick:
	go test -short ./...

lint: tools
	scripts/lint.sh

bench: build
	scripts/install-stack.sh
	go run ./internal/benchmark -dqsweep bin/dqsweep -python $(PYTHON) -dir $(DQTEST_CACHE)/bench

evaluate:
	go run ./internal/evaluation -shared ../shared

nights:
	go run ./internal/nights
