package runner

import (
	"context"
	"os/exec"
	"strings"

	"github.com/safegh/safegh/internal/connect"
)

// What can follow a prefix in the address of a repository.
const addressCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

// A rewrite is git's insteadOf or pushInsteadOf: it changes how an address starts.
type rewrite struct {
	from, to string
	ofPushes bool
}

func usersRewrites(ctx context.Context) (rewrites []rewrite) {
	list := exec.CommandContext(ctx, "git", "config", "--null", "--get-regexp", `^url\..*insteadof$`)
	listed, _ := list.Output() // it fails if there are none
	for entry := range strings.SplitSeq(string(listed), "\x00") {
		key, from, _ := strings.Cut(entry, "\n")
		to, ofPushes := strings.CutSuffix(strings.TrimPrefix(key, "url."), ".pushinsteadof")
		rewrites = append(rewrites, rewrite{from: from, to: strings.TrimSuffix(to, ".insteadof"), ofPushes: ofPushes})
	}
	return rewrites
}

// overHTTPS returns the rewrites of pushes that win over those of the user's that lead to host by SSH.
func overHTTPS(users []rewrite, host string) (winning []rewrite) {
	for _, r := range users {
		for _, spelling := range connect.GitSpellings(host) {
			rest, leadsToHost := strings.CutPrefix(r.to, spelling)
			if !leadsToHost || strings.HasPrefix(spelling, "http") {
				continue
			}
			to := "https://" + host + "/" + rest
			if !r.ofPushes {
				winning = append(winning, rewrite{from: r.from, to: to})
				continue
			}
			// Of two prefixes of one length git takes the user's, so these are a character longer.
			for _, next := range addressCharacters {
				winning = append(winning, rewrite{from: r.from + string(next), to: to + string(next)})
			}
		}
	}
	return winning
}
