package doctor

import (
	"context"
	"fmt"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/login"
)

// CheckBroker says whether a broker is the only way to GitHub for this user.
func CheckBroker(ctx context.Context, _ *Patient) []Check {
	if login.Socket() == "" {
		return nil
	}
	info, err := connect.Ask(ctx, login.Socket())
	link, overNetwork := connect.Link()
	switch {
	case err != nil && overNetwork:
		const fix = "Start safegh serve --listen, or connect with a new key. " +
			"This goes back to working without it: safegh connect --undo"
		return []Check{Fail("broker", err.Error(), fix)}
	case err != nil && connect.Socket() != "":
		const fix = "Start safegh serve, and check that this user is in the socket's group. " +
			"This goes back to working without it: safegh connect --undo"
		return []Check{Fail("broker", err.Error(), fix)}
	case err != nil:
		return nil // some other proxy
	}
	var checks []Check
	for _, leak := range connect.Leaks(ctx, info) {
		checks = append(checks, Check{Warned, "broker", "the boundary is not real: " + leak.Problem, leak.Fix})
	}
	if len(checks) == 0 {
		place := login.Socket()
		if overNetwork {
			place = link.Address + ", where this is the client " + link.Key.Name
		}
		detail := fmt.Sprintf("uid %d holds the token, behind %s, and no way around it was found", info.UID, place)
		checks = append(checks, Pass("broker", detail))
	}
	if connect.RelayIsDown() {
		checks = append(checks, Fail("broker", "plain gh does not reach it, since the relay is not running",
			"This starts it again: safegh connect"))
	}
	if connect.Socket() != "" {
		for _, obstacle := range connect.Obstacles(ctx, info.Sites) {
			checks = append(checks, Check{Warned, "broker", "git does not reach it: " + obstacle.Problem, obstacle.Fix})
		}
	}
	return checks
}
