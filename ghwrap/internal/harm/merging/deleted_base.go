package merging

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// The most pull requests that one hint retargets.
const maxStacked = 30

// A deletion is of one branch.
type deletion struct {
	target owners.Target
	name   string
}

// A stacked pull request is an open one that is based on the branch.
type stacked struct {
	Number            int
	HeadRefName       string
	IsCrossRepository bool
}

// A doomedBranch is GitHub's answer to a deletion's question.
type doomedBranch struct {
	namedBranch
	Stacked struct {
		TotalCount int
		Nodes      []stacked
	} `json:"pullRequests"`
}

func (d deletion) question() owners.Question {
	const format = "pullRequests(baseRefName:%s,states:OPEN,first:%d)" +
		"{totalCount nodes{number headRefName isCrossRepository}}"
	return ofBranch(d.target, d.name, fmt.Sprintf(format, owners.Quote(d.name), maxStacked))
}

// deletions returns those of the write. One that gives its branch by ID is among them only after the lookup.
func deletions(c *gate.Case) (found []deletion) {
	for _, a := range c.Write.Actions {
		isRename := route.Match("*/repo/branches/**/rename", a.Route) // GitHub retargets the pull requests itself
		if isRename || len(a.Targets) == 0 {
			continue
		}
		for _, change := range slices.Concat(a.Forced, a.Pushed) {
			d := deletion{target: a.Targets[0], name: change.Name}
			if d.name == "" {
				d.name = c.PlaceOf(a).Branch
			}
			if change.How == write.Delete && d.name != "" && isOn(c, decision.BrokenStack) {
				found = append(found, d)
			}
		}
	}
	return found
}

func askOfDeleted(c *gate.Case) (questions []owners.Question) {
	for _, d := range deletions(c) {
		questions = append(questions, d.question())
	}
	return questions
}

// learnOfDeleted asks about the branches whose names only the lookup has told.
func learnOfDeleted(ctx context.Context, c *gate.Case, source gate.Source) {
	isAnswered := func(q owners.Question) bool { _, ok := c.Facts.Answers[q]; return ok }
	if questions := slices.DeleteFunc(askOfDeleted(c), isAnswered); len(questions) > 0 {
		source.Ask(ctx, questions...)
	}
}

// deletedBase finds the deletion of a branch that open pull requests are based on, since GitHub then closes them.
//
// gh's pr merge and pr close delete the branch in a write of their own, after the one that does no harm. So that one
// stands, which is also the order that a stack needs: until its base has merged, a retargeted pull request shows
// the base's commits as its own.
func deletedBase(c *gate.Case) (found []gate.Finding) {
	all := deletions(c)
	isDeleted := map[deletion]bool{}
	for _, d := range all {
		isDeleted[d] = true
	}
	for _, d := range all {
		home := c.Facts.Places[d.target].Name
		var doomed doomedBranch
		if err := c.Facts.Answer(d.question(), &doomed); err != nil {
			what := "the pull requests that are based on the branch " + d.name
			found = append(found, unread(decision.BrokenStack, home, what, err)...)
			continue
		}
		unlisted := doomed.Stacked.TotalCount - len(doomed.Stacked.Nodes)
		goesToo := func(pr stacked) bool { // a whole stack is being dropped
			return !pr.IsCrossRepository && isDeleted[deletion{target: d.target, name: pr.HeadRefName}]
		}
		victims := slices.DeleteFunc(doomed.Stacked.Nodes, goesToo)
		if len(victims) == 0 {
			continue
		}

		reason := fmt.Sprintf("deleting the branch %s of %s would close %s", d.name, home, wordStacked(victims, unlisted))
		ways := append(doomed.standing(), doomed.retarget(home, victims)...)
		ways = append(ways, decision.Way{Says: "After that, this deletes the branch", Command: deleteCommand(home, d.name)})
		if unlisted > 0 {
			ways[len(ways)-1].Says = "After that, this names the next ones"
		}
		found = append(found, refuse(decision.BrokenStack, home, reason, ways...)...)
	}
	return found
}

func wordStacked(listed []stacked, unlisted int) string {
	var numbers []string
	for _, pr := range listed {
		numbers = append(numbers, fmt.Sprintf("#%d", pr.Number))
	}
	list := strings.Join(numbers, ", ")
	switch {
	case unlisted > 0:
		return fmt.Sprintf("%s and %d more pull requests, which are based on it", list, unlisted)
	case len(listed) > 1:
		return "the pull requests " + list + ", which are based on it"
	}
	return "the pull request " + list + ", which is based on it"
}

// standing says what has become of the branch's own pull request, which the same command may just have ended.
func (b doomedBranch) standing() []decision.Way {
	own := b.Ref.Own.Nodes
	if len(own) == 0 || own[0].State == "OPEN" {
		return nil
	}
	const format = "Its own pull request #%d is %s, and stays so. Only the deletion on GitHub was refused."
	return decision.Advise(fmt.Sprintf(format, own[0].Number, strings.ToLower(own[0].State)))
}

// retarget returns the ways to move pull requests off the branch.
func (b doomedBranch) retarget(home repo.Name, pullRequests []stacked) (ways []decision.Way) {
	base := b.successor(b.Ref)
	for _, pr := range pullRequests {
		way := retargetWay(home, pr.Number, base)
		if pr.HeadRefName == base && !pr.IsCrossRepository {
			way.Says = fmt.Sprintf("#%d comes from %s, so it cannot be based there. This closes it", pr.Number, base)
			way.Command = onPullRequest("close", home, pr.Number)
		}
		ways = append(ways, way)
	}
	return ways
}

func retargetWay(home repo.Name, number int, base string) decision.Way {
	return decision.Way{
		Says:    fmt.Sprintf("This retargets #%d", number),
		Command: onPullRequest("edit", home, number, "--base", base),
	}
}

func deleteCommand(home repo.Name, name string) string {
	path := strings.Split("repos/"+home.FullName()+"/git/refs/heads/"+name, "/")
	return route.API(home.Host, "-X", "DELETE", write.JoinPath(path))
}
