package measure

import (
	"context"
	"errors"
	"fmt"
)

// Reason is a stable code for why something could not be evaluated.
type Reason string

// The reasons.
const (
	// CorruptFile is a file that is truncated, damaged or not in its table's format.
	CorruptFile Reason = "corrupt_file"
	// UnsupportedFile is a sound file that this engine cannot decode; another may.
	UnsupportedFile Reason = "unsupported_file"
	// TypeMismatch is a file whose column cannot be read as the table's type.
	TypeMismatch Reason = "type_mismatch"
	// StorageFailed is a failure to list, open or read, or to write a spill file.
	StorageFailed Reason = "storage_failed"
	CatalogFailed Reason = "catalog_failed"
	// SparkFailed is an application that did not start, or died.
	SparkFailed Reason = "spark_failed"
	// QueryFailed is a statement that Spark refused or could not finish.
	QueryFailed Reason = "query_failed"
	// NeedsSpark is work that only Spark can do, when there is none.
	NeedsSpark Reason = "needs_spark"
	// BadDefinition is a tag or custom check that does not fit its table.
	BadDefinition Reason = "bad_definition"
	// FilesChanged is a period that was being written during every attempt to read it.
	FilesChanged Reason = "files_changed"
	TimedOut     Reason = "timed_out"
	Interrupted  Reason = "interrupted"
	// Internal is a fault in dqsweep itself.
	Internal Reason = "internal"
)

// Error says why there is no measurement.
type Error struct {
	Reason Reason
	// Message is one line that names the thing at fault and, if known, the remedy.
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error with a formatted message.
func Errorf(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// AsError gives err a reason: the one that it already has, or else the fallback.
func AsError(err error, fallback Reason) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		fallback = known.Reason
	case errors.Is(err, context.Canceled):
		fallback = Interrupted
	}
	return &Error{Reason: fallback, Message: err.Error()}
}
