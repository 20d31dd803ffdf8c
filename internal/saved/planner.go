package saved

import "github.com/safegh/safegh/internal/journal"

// A Planner plans several saves that are to be restored together, newest first. The zero value is ready.
type Planner struct {
	promised map[promise]bool
}

type promise struct {
	root, name string
	staged     bool
}

// Plan is [Plan], except that it skips a path which a newer save has.
func (p *Planner) Plan(e journal.Entry) (Work, error) {
	if p.promised == nil {
		p.promised = map[promise]bool{}
	}
	work, err := Plan(e)
	for i, item := range work.Items {
		if item.State != Returns || item.Kind == Stash || item.Kind == Worktree {
			continue
		}
		path := promise{root: work.Root, name: item.Name, staged: item.Kind == Staged}
		if p.promised[path] {
			work.Items[i].State, work.Items[i].Reason = Skipped, "a newer save brings it back"
		}
		p.promised[path] = true
	}
	return work, err
}
