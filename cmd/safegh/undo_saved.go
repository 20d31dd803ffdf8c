package main

import (
	"errors"
	"slices"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/saved"
	"github.com/safegh/safegh/internal/takeback"
)

// localWork is what this user's own journal tells an undo, even behind a broker. It needs no login and no network.
type localWork struct {
	saves, writes []journal.Entry
	marks         takeback.Marks
}

func localWorkIn(entries []journal.Entry) localWork {
	local := localWork{marks: takeback.MarksIn(entries)}
	for _, e := range entries {
		switch e.Outcome {
		case journal.Saved:
			local.saves = append(local.saves, e)
		case journal.Sent, journal.Unknown:
			local.writes = append(local.writes, e)
		}
	}
	return local
}

func (l localWork) isOpen(e journal.Entry) bool { return !l.marks.Taken(e.ID, "") }

func (l localWork) hasWrites(request takeback.Request) bool {
	picked, _ := request.Select(l.writes, l.isOpen)
	return len(picked) > 0
}

// brokersID returns the ID under which a broker knows the write with this one, or else id itself.
func (l localWork) brokersID(id string) string {
	if at := slices.IndexFunc(l.writes, func(e journal.Entry) bool { return e.ID == id && e.BrokerID != "" }); at >= 0 {
		return l.writes[at].BrokerID
	}
	return id
}

// copyEntry puts a step that the broker has taken into this user's journal, like any write through it.
func (l localWork) copyEntry(e journal.Entry) {
	e.BrokerID, e.ID, e.UID, e.Client = e.ID, "", nil, ""
	undone := e.Undoes.List()
	for i, id := range undone {
		if at := slices.IndexFunc(l.writes, func(write journal.Entry) bool { return write.BrokerID == id }); at >= 0 {
			undone[i] = l.writes[at].ID
		}
	}
	e.Undoes = journal.JoinIDs(undone...)
	_ = journal.Append(&e) // the broker's journal is the one that counts
}

func (l localWork) asBrokers(request takeback.Request) takeback.Request {
	request.IDs = slices.Clone(request.IDs)
	for i, id := range request.IDs {
		request.IDs[i] = l.brokersID(id)
	}
	return request
}

func (l localWork) plan(request takeback.Request) takeback.Plan {
	picked, others := request.Select(l.saves, l.isOpen)
	plan := takeback.Plan{Others: others}
	var planner saved.Planner
	for _, e := range picked {
		plan.Matched = append(plan.Matched, e.ID)
		if l.isOpen(e) {
			plan.Steps = append(plan.Steps, workSteps(e, planner.Plan, takeback.Ready)...)
		}
	}
	return plan
}

// holds reports whether a step is for saved work.
func (l localWork) holds(step takeback.Step) bool {
	return slices.ContainsFunc(l.saves, func(e journal.Entry) bool { return e.ID == step.Entries[0] })
}

// restore brings back the saved work that steps show, and journals each save that is back whole.
func (l localWork) restore(steps []takeback.Step, caller journal.Origin) (results []takeback.Step) {
	shown := map[string]bool{}
	for _, step := range steps {
		shown[step.Entries[0]] = true
	}
	for _, e := range l.saves {
		if !shown[e.ID] {
			continue
		}
		ended := workSteps(e, saved.Restore, takeback.Done)
		if countSteps(ended, takeback.Done)+countSteps(ended, takeback.Needless) == len(ended) {
			// Without this entry, a rerun finds that all is back.
			_ = journal.Append(&journal.Entry{
				Outcome: journal.Undone, Action: "undo", Target: e.Target, Origin: caller, Undoes: journal.JoinIDs(e.ID),
				Detail: "brought back what was saved before " + e.Action,
			})
		}
		results = append(results, ended...)
	}
	return results
}

// workSteps has do plan or restore an entry's work, and returns a step for each item.
func workSteps(e journal.Entry, do func(journal.Entry) (saved.Work, error), returns takeback.Status) []takeback.Step {
	work, err := do(e)
	whole := takeback.Step{
		Entries: []string{e.ID}, Time: e.Time, Where: e.Target, Exactness: takeback.Exact,
		Says: "bring back the work saved before " + e.Action,
	}
	var steps []takeback.Step
	for _, item := range work.Items {
		step := whole
		step.Where, step.Says = work.Root, "bring back the "+item.String()
		switch item.State {
		case saved.Returns:
			step.Status = returns
		case saved.Back:
			step = step.With(takeback.Needless, "it is as it was saved")
		case saved.Skipped:
			step = step.With(takeback.Skipped, item.Reason)
			if item.Copy != "" {
				step.Reason += "; the saved copy is " + item.Copy
			}
		}
		steps = append(steps, step)
	}
	switch {
	case errors.Is(err, saved.ErrNone):
		whole.Exactness = takeback.Impossible
		return []takeback.Step{whole.With(takeback.Skipped, err.Error())}
	case err != nil:
		return append(steps, whole.With(takeback.Failed, err.Error()))
	}
	return steps
}
