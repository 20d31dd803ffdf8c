package saved

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/realpath"
)

// Take copies what the losses would destroy, and returns a draft for each working tree that has something to lose.
// An error says why some of it was left out. The drafts then hold the rest.
func Take(ctx context.Context, losses []Loss) (drafts []*Draft, err error) {
	var surveys []*survey
	byRoot := map[string]*survey{}
	surveying, cancel := leavingTimeToCopy(ctx)
	defer cancel()
	for _, loss := range slices.SortedStableFunc(slices.Values(losses), byWorth) {
		dir, findErr := place(surveying, loss)
		err = cmp.Or(err, findErr)
		root := checkout.Root(dir)
		if root == "" {
			continue
		}
		g := newGit(surveying, dir)
		s := byRoot[root]
		if s == nil {
			s = newSurvey(g, root)
			byRoot[root], surveys = s, append(surveys, s)
		}
		if loss.Worktree != "" {
			s.Repository, _ = g.run("rev-parse", "--path-format=absolute", "--git-common-dir")
		}
		err = cmp.Or(err, s.add(g, loss))
	}
	for _, s := range surveys {
		d, copyErr := copySurveyed(ctx, s)
		err = cmp.Or(err, copyErr)
		if d != nil {
			drafts = append(drafts, d)
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the hook's time ran out")
	}
	return drafts, err
}

// leavingTimeToCopy ends after two thirds of ctx's time, so that what was found by then can still be copied.
func leavingTimeToCopy(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, isSet := ctx.Deadline(); isSet {
		return context.WithTimeout(ctx, time.Until(deadline)*2/3)
	}
	return context.WithCancel(ctx)
}

// byWorth puts cleaning last, and that of ignored files after it, since those can use up the limits.
func byWorth(a, b Loss) int {
	rank := func(loss Loss) int {
		switch {
		case loss.Clean == nil:
			return 0
		case loss.Clean.Ignored, loss.Clean.OnlyIgnored:
			return 2
		}
		return 1
	}
	return rank(a) - rank(b)
}

// place returns the real folder that a loss is in, or "" if there is none yet and so nothing to lose.
func place(ctx context.Context, loss Loss) (dir string, err error) {
	dir = loss.Dir
	if loss.Worktree != "" && realpath.Exists(dir) && checkout.Top(dir) != "" {
		dir, err = findWorktree(newGit(ctx, dir), loss.Worktree)
	}
	if info, statErr := os.Stat(dir); statErr != nil || !info.IsDir() {
		return "", err
	}
	return realpath.Of(dir), err
}

func newSurvey(g git, root string) *survey {
	branch, _ := g.run("symbolic-ref", "--quiet", "HEAD") // a detached HEAD has none
	return &survey{
		snapshot: snapshot{
			Version: formatVersion, Time: time.Now().UTC(), Root: root,
			Branch: strings.TrimPrefix(branch, "refs/heads/"), Head: g.resolve("HEAD"),
		},
		byPath: map[string]*file{}, ignored: map[string]bool{}, hasFolder: map[string]bool{},
	}
}

// summary counts what a save holds: "2 files, 1 stash".
func (s *snapshot) summary() string {
	var parts []string
	for _, kind := range []struct {
		count     int
		one, many string
	}{
		{count: len(s.Files), one: "file", many: "files"},
		{count: len(s.Stashes), one: "stash", many: "stashes"},
	} {
		switch {
		case kind.count == 1:
			parts = append(parts, "1 "+kind.one)
		case kind.count > 1:
			parts = append(parts, fmt.Sprint(kind.count, " ", kind.many))
		}
	}
	return strings.Join(parts, ", ")
}
