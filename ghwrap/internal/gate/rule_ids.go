package gate

import (
	"fmt"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
)

// literalID refuses a node ID in a mutation's text, at any depth or as a variable's default. GitHub's schema says
// which inputs are IDs. In an input that is newer than safegh's copy of it, every ID-shaped string counts.
func literalID(c *Case) []Finding {
	i := slices.IndexFunc(c.Write.IDs, func(id write.ID) bool { return id.Literal })
	if i < 0 {
		return nil
	}
	id := c.Write.IDs[i]
	reason := fmt.Sprintf("the node ID %s is typed into the text of %s, as %s", id.Value, c.Write.Name(), id.Input)
	return c.Here(decision.Refuse(decision.LiteralID, reason))
}

// unseenID refuses an ID that no answer has returned lately; [idIn] says what counts as returned.
// The IDs of projects and their fields are exempt, because scripts keep them for months.
func unseenID(c *Case) []Finding {
	if len(c.Unseen) == 0 {
		return nil
	}
	id := c.Unseen[0]
	reason := fmt.Sprintf("the %s %s has not come back from GitHub through safegh in the last 24 hours",
		id.Input, id.Value)
	return c.Here(decision.Refuse(decision.UnseenID, reason))
}
