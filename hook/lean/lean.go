// Package lean is the hook for a program that must start quickly. It is not internal only
// because cmd/safegh-hook could not import it then; other programs are served by package hook.
package lean

import (
	"io"

	"github.com/safegh/safegh/hook/internal/judge"
)

// Run answers as hook.Run does. It starts `safegh hook` for the rare event that needs gh's
// configuration, the network or a sweep, and denies such a tool call if that fails.
func Run(agentName, eventName string, in io.Reader, out io.Writer) error {
	return judge.Run(agentName, eventName, in, out, judge.Lean)
}
