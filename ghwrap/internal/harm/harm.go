// Package harm lists the checks on what a write does, which follow those on whose it is.
// Each family of rules is a package below this one.
package harm

import (
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm/duplicate"
	"github.com/safegh/safegh/ghwrap/internal/harm/loss"
	"github.com/safegh/safegh/ghwrap/internal/harm/merging"
	"github.com/safegh/safegh/ghwrap/internal/harm/text"
	"github.com/safegh/safegh/ghwrap/internal/harm/writepolicy"
	"github.com/safegh/safegh/internal/xdg"
)

// Checks returns them in their order. Those that deny come before those that ask.
func Checks() []gate.Check {
	return slices.Concat[[]gate.Check](
		// wrong-login and write-policy
		writepolicy.Checks(xdg.StateDir()),

		// stray-mention, closing-keyword and private-text
		text.Checks(),

		// broken-stack and failing-checks
		merging.Checks(),

		// lost-text and irreversible
		loss.Checks(),

		// duplicate comes last, so that it holds no claim while another check waits for GitHub.
		duplicate.Checks(xdg.StateDir()),
	)
}
