package gate

import (
	"fmt"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/owners"
)

// A standing is where a foreign target stands toward the conversation that its action takes part in.
type standing struct {
	// open is set if the target may be written as part of that conversation.
	open bool
	// number is the issue or pull request whose grant would open it, or 0 if none would.
	number int
	// remark, if set, says why not, where a reader would expect it to.
	remark string
}

// standingOf needs what [learnConversations] adds to the case.
func (c *Case) standingOf(a write.Action, place owners.Place) standing {
	if !belongsTo(a.Conversation, place.Target) {
		return standing{}
	}
	first := c.Facts.Places[a.Conversation.Parts[0]]
	for _, target := range a.Conversation.Parts {
		part := c.Facts.Places[target]
		if part.Err != nil {
			return standing{remark: fmt.Sprintf("its issue or pull request could not be looked up: %v", part.Err)}
		}
		if part.Number != first.Number || nameKey(part.Name) != nameKey(place.Name) {
			return standing{}
		}
		if a.Conversation.Rewrites && !c.Scope.IsViewer(part.Authors.Writer) {
			return standing{remark: "what this would change is not known to be this account's own text"}
		}
	}
	return standing{open: c.Scope.CoversConversation(first), number: first.Number}
}

// belongsTo reports whether target is what a part of the conversation was made from, or one of its fittings.
func belongsTo(conversation write.Conversation, target owners.Target) bool {
	isPart := slices.ContainsFunc(conversation.Parts, func(part owners.Target) bool {
		return part.Kind == target.Kind && part.Key == target.Key
	})
	isFitting := len(conversation.Parts) > 0 && slices.Contains(conversation.Fittings, target)
	return isPart || isFitting
}
