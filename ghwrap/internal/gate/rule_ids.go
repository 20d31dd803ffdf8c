package gate

import (
	"fmt"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
)

func literalID(c *Case) []Finding {
	i := slices.IndexFunc(c.Write.IDs, func(id write.ID) bool { return id.Literal })
	if i < 0 {
		return nil
	}
	id := c.Write.IDs[i]
	reason := fmt.Sprintf("the node ID %s is typed into the text of %s, as %s", id.Value, c.Write.Name(), id.Input)
	return c.Here(decision.Refuse(decision.LiteralID, reason).Offer(Routes(c.Write)...).Offer(decision.Way{
		Says:    "An ID passes in a variable (-f id=…, with $id in the mutation) once a read has returned it, such as",
		Command: onSite(c.Write.Site, id.Read),
	}))
}

func unseenID(c *Case) []Finding {
	if len(c.Unseen) == 0 {
		return nil
	}
	id := c.Unseen[0]
	reason := fmt.Sprintf("the %s %s has not come back from GitHub through safegh in the last 24 hours",
		id.Input, id.Value)
	return c.Here(decision.Refuse(decision.UnseenID, reason).Offer(Routes(c.Write)...).Offer(
		decision.Way{Says: "This read returns such IDs", Command: onSite(c.Write.Site, id.Read)},
		decision.Way{Says: "Any other read through safegh that lists it counts too, " +
			"but not one that asks for it by its node ID."},
	))
}
