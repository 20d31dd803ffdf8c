package review

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/safegh/safegh/internal/decision"
)

// The sides of a diff.
const (
	left  = "LEFT"  // the old text
	right = "RIGHT" // the new
)

// How many a refusal names.
const (
	maxHunksOffered = 3
	maxFilesOffered = 10
)

// A span is the lines of one hunk on one side. GitHub takes a comment on any of them, changed or not.
type span struct{ first, last int }

func (s span) distance(line int) int { return max(s.first-line, line-s.last, 0) }

func (s span) String() string {
	if s.first == s.last {
		return strconv.Itoa(s.first)
	}
	return fmt.Sprintf("%d-%d", s.first, s.last)
}

// spans reads the headers of a patch's hunks, such as "@@ -30,2 +29,3 @@".
func spans(patch, side string) []span {
	var all []span
	for line := range strings.Lines(patch) {
		header := strings.Fields(line)
		if !strings.HasPrefix(line, "@@ ") || len(header) < 3 { // every other line starts with a mark
			continue
		}
		extent := header[2]
		if side == left {
			extent = header[1]
		}
		first, count := 0, 1
		_, _ = fmt.Sscanf(extent[1:], "%d,%d", &first, &count) // a count of one is left out
		if count > 0 {
			all = append(all, span{first: first, last: first + count - 1})
		}
	}
	return all
}

// changedFiles lists them to the end, which for GitHub is at 3,000.
func (c *Client) changedFiles(ctx context.Context, ref Ref) ([]*github.CommitFile, error) {
	var files []*github.CommitFile
	for page := 1; page != 0; {
		options := &github.ListOptions{Page: page, PerPage: 100}
		more, resp, err := c.rest.PullRequests.ListFiles(ctx, ref.Repo.Owner, ref.Repo.Repo, ref.Number, options)
		if err != nil {
			return nil, fmt.Errorf("reading the diff of %s: %w", ref, plain(err))
		}
		files, page = append(files, more...), resp.NextPage
	}
	return files, nil
}

// locate gives n the whole path of its file, if the diff has its lines.
func (n *Note) locate(pr *PullRequest, files []*github.CommitFile) error {
	want := fromRoot(n.Path)
	fitting := filterOr(files,
		func(f *github.CommitFile) bool { return f.GetFilename() == want },
		func(f *github.CommitFile) bool { return strings.HasSuffix(f.GetFilename(), "/"+want) })
	if len(fitting) != 1 {
		return noSuchFile(pr, want, files, fitting)
	}
	n.Path = fitting[0].GetFilename()
	hunks, start := spans(fitting[0].GetPatch(), n.Side), cmp.Or(n.StartLine, n.Line)
	if slices.ContainsFunc(hunks, func(s span) bool { return s.first <= start && n.Line <= s.last }) {
		return nil
	}
	reason := fmt.Sprintf("%s:%s is not inside a hunk of the diff of %s", n.Path, span{first: start, last: n.Line}, pr)
	switch {
	case fitting[0].GetPatch() == "":
		reason = "GitHub shows no lines of " + n.Path + ": it is binary, too large, or only renamed"
		return decision.Refuse(decision.NotInDiff, reason,
			"A comment on the whole pull request, which safegh pr comment posts, can name it.")
	case len(hunks) == 0:
		return decision.Refuse(decision.NotInDiff, reason,
			"The file has lines only on the other side of the diff, which --side picks.")
	}
	return decision.Refuse(decision.NotInDiff, reason, nearestLines(hunks, n.Line))
}

// nearestLines says where a comment on line could go instead.
func nearestLines(hunks []span, line int) string {
	slices.SortStableFunc(hunks, func(a, b span) int { return a.distance(line) - b.distance(line) })
	nearest := min(max(line, hunks[0].first), hunks[0].last)
	var ranges []string
	for _, s := range hunks[:min(len(hunks), maxHunksOffered)] {
		ranges = append(ranges, s.String())
	}
	return fmt.Sprintf("The nearest line that can take a comment is %d. These can: %s.",
		nearest, strings.Join(ranges, ", "))
}

// noSuchFile refuses a path that fits none of the diff's files, or several.
func noSuchFile(pr *PullRequest, want string, files, fitting []*github.CommitFile) error {
	reason := fmt.Sprintf("%s is not a file in the diff of %s", want, pr)
	alike := filter(files, func(f *github.CommitFile) bool {
		return f.GetPreviousFilename() == want || strings.EqualFold(path.Base(f.GetFilename()), path.Base(want))
	})
	offered := files
	if len(fitting) > 1 {
		reason = fmt.Sprintf("%d files in the diff of %s end in %s", len(fitting), pr, want)
		offered = fitting
	} else if len(alike) > 0 {
		offered = alike
	}
	var changes []string
	for _, f := range offered[:min(len(offered), maxFilesOffered)] {
		changes = append(changes, "It changes "+f.GetFilename())
	}
	list := decision.Way{Says: "This lists its files", Command: pr.command("diff", "--name-only")}
	return decision.Refuse(decision.NotInDiff, reason, changes...).Offer(list)
}

// filterOr falls back on a looser test if the exact one keeps nothing.
func filterOr[T any](all []T, exact, loose func(T) bool) []T {
	if kept := filter(all, exact); len(kept) > 0 {
		return kept
	}
	return filter(all, loose)
}
