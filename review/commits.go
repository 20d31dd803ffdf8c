package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/safegh/safegh/internal/decision"
)

// namedCommits returns the commits that a text names: each lone word of 7 to 40
// hex digits with both a letter and a digit, outside code blocks and URLs. One
// that is joined to more, as in owner/repo@9c1185a5 or a UUID, is not lone.
// The signature scheme ed25519 has that form by chance.
func namedCommits(markdown string) []string {
	var commits []string
	known := map[string]bool{}
	for chunk := range strings.FieldsSeq(plainText(markdown, inlineCode)) {
		for _, hash := range loneHashes(chunk) {
			if !known[hash] {
				known[hash], commits = true, append(commits, hash)
			}
		}
	}
	return commits
}

func loneHashes(chunk string) []string {
	var hashes []string
	chunk, _, _ = strings.Cut(chunk, "://")
	for _, word := range strings.FieldsFunc(strings.ReplaceAll(chunk, "..", " "), endsWord) { // a range
		word = strings.ToLower(strings.Trim(word, ".:"))
		if isHash(word) && word != "ed25519" && strings.ContainsAny(word, "abcdef") && strings.ContainsAny(word, "0123456789") {
			hashes = append(hashes, word)
		}
	}
	return hashes
}

func isHash(word string) bool {
	return len(word) >= 7 && len(word) <= 40 && strings.Trim(word, "0123456789abcdef") == ""
}

func endsWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@#=+$%&\\", r)
}

// checkTexts returns the first text that would be refused, and why: for what the
// gate sees in it, or for naming a commit that GitHub does not have. A pull
// request's commits are found in its base repository, even if they come from a fork.
func (c *Client) checkTexts(ctx context.Context, pr *PullRequest, texts []string) (int, error) {
	var all []string
	named := make([][]string, len(texts))
	for i, text := range texts {
		if refusal := c.guard.Screen(pr.Repo, text); refusal != nil {
			return i, refusal
		}
		named[i] = namedCommits(text)
		all = append(all, named[i]...)
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	objects, err := findAll(ctx, c, pr.Repo, objectLookUp, all)
	if err != nil {
		return 0, fmt.Errorf("checking the commits that the text names: %w", err)
	}
	for i := range texts {
		missing := slices.DeleteFunc(named[i], func(commit string) bool {
			at, _ := slices.BinarySearch(all, commit)
			return objects[at].Type == "Commit"
		})
		if len(missing) == 0 {
			continue
		}
		if refusal := c.guard.Enforce(pr.Repo, unknownCommit(pr, missing)); refusal != nil {
			return i, refusal
		}
	}
	return 0, nil
}

func unknownCommit(pr *PullRequest, missing []string) *decision.Decision {
	return decision.Refuse(decision.UnknownCommit,
		fmt.Sprintf("the text names %s, which is no commit of %s on GitHub", strings.Join(missing, ", "), pr.Repo),
	).Offer(
		decision.Way{
			Says:    "A commit that is only local passes after git push. This lists the pushed ones",
			Command: pr.command("view", "--json", "commits", "--jq", ".commits[].oid"),
		},
		decision.Way{
			Says: "Another repository's commit passes as owner/repo@hash, and any other hex text inside a code block.",
		},
	)
}
