package tilewright

import (
	"errors"
	"fmt"
	"strings"
)

// Error is the failure of a call, which left its outputs and handles as they were. Test for a kind of failure with
// errors.Is(err, StatusNotFound).
type Error struct {
	Status  Status
	Message string // The cause and the values, in words.
}

var (
	// ErrClosed is the failure of a call, Close included, on a handle that is closed or on memory from one.
	ErrClosed = errors.New("is closed")
	// ErrInUse is the failure to close or change a handle that another call is using. The handle stays as it was.
	ErrInUse = errors.New("is in use by another call")
)

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Status }

func (status Status) Error() string { return StatusName(status) }

func invalid(format string, values ...any) error {
	return &Error{StatusInvalidArgument, fmt.Sprintf(format, values...)}
}

// failure decodes what the low layer returns: "", or a status in one byte and then its message.
func failure(report string) error {
	if report == "" {
		return nil
	}
	return &Error{Status(report[0]), strings.ToValidUTF8(report[1:], "\uFFFD")}
}
