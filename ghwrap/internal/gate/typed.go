package gate

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/owners"
)

// How [owners.Scope.Judge] says which node led to a repository.
var holdsNode = lazyPattern(` \(which holds the \w+ (?P<id>[^\s)]+)\)`)

// typed reports whether a node ID is the caller's own. gh's commands find theirs, unless an argument holds one.
func (c Caller) typed(id string) bool {
	words := append(ghargs.Words(c.args()), "")
	group, isBuiltin := ghargs.Group(words[0])
	inArgument := slices.ContainsFunc(c.args(), func(arg string) bool { return strings.Contains(arg, id) })
	return group == "api" || !isBuiltin || inArgument
}

// withoutUntypedIDs takes out of a reason the write's node IDs that would mean nothing to
// the caller. It works on the words, so that it serves for a broker's refusal too.
func (c Caller) withoutUntypedIDs(reason string, w *write.Write) string {
	if w == nil {
		return reason
	}
	reason = holdsNode().ReplaceAllStringFunc(reason, func(phrase string) string {
		if c.typed(holdsNode().FindStringSubmatch(phrase)[holdsNode().SubexpIndex("id")]) {
			return phrase
		}
		return ""
	})
	for _, target := range w.Targets() {
		if target.Kind == owners.Node && strings.Contains(reason, target.Key) && !c.typed(target.Key) {
			reason = strings.ReplaceAll(reason, "owner of "+target.Key, "owner of the write's target")
		}
	}
	return reason
}
