package hook

import (
	"context"
	"iter"

	"github.com/safegh/safegh/hook/internal/checkup"
	"github.com/safegh/safegh/internal/doctor"
)

// A Status says how a check came out.
type Status = doctor.Status

// The statuses. Only Failed is a failure: Warned is a risk, and Noted is worth knowing.
const (
	Failed = doctor.Failed
	Warned = doctor.Warned
	Noted  = doctor.Noted
	Passed = doctor.Passed
)

// A Check is one finding of [Doctor]'s: its Status, Name and Detail. One that failed has a Fix.
type Check = doctor.Check

// Doctor checks the set-up as it is in the current folder. It changes nothing.
func Doctor(ctx context.Context) (iter.Seq[Check], error) { return checkup.Examine(ctx) }
