package doctor

import (
	"context"
	"fmt"

	"github.com/safegh/safegh/internal/login"
)

// CheckNames finds the commands of safegh's that an alias or extension of gh's hides.
func CheckNames(context.Context, *Patient) (checks []Check) {
	removal := map[string]string{"alias": "gh alias delete ", "extension": "gh extension remove "}
	for _, name := range login.YieldingCommands {
		if holder := login.Holder(name); holder != "" {
			detail := fmt.Sprintf("safegh %s runs your gh %s of that name, in place of safegh's own command", name, holder)
			checks = append(checks, Note("commands", detail, "To have safegh's: "+removal[holder]+name))
		}
	}
	return checks
}
