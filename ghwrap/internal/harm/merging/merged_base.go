package merging

import (
	"context"
	"fmt"
	"maps"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/internal/stack"
	"github.com/safegh/safegh/owners"
)

// A landing is a merge of a pull request, or of one branch straight into another.
type landing struct {
	action   write.Action
	question owners.Question
}

// A base is GitHub's answer to either kind of landing's question.
type base struct {
	Number int    // of the pull request, if one is merged
	State  string // likewise
	namedBranch
	// BaseRepository stands for the embedded repository if a pull request was asked.
	BaseRepository *repository
}

func landings(c *gate.Case) (found []landing) {
	fields := "number state ref:baseRef{" + branchFields + "} baseRepository{" + repositoryFields + "}"
	for _, a := range merges(c, decision.BrokenStack) {
		found = append(found, landing{action: a, question: ofPullRequest(a, fields)})
	}
	for _, a := range c.Write.Actions {
		mergesBranch := route.Match("{mergeBranch,POST/repo/merges}", a.Route)
		if !mergesBranch || len(a.Targets) == 0 || !isOn(c, decision.BrokenStack) {
			continue
		}
		for _, change := range a.Pushed {
			found = append(found, landing{action: a, question: ofBranch(a.Targets[0], change.Name, "")})
		}
	}
	return found
}

func askOfBases(c *gate.Case) (questions []owners.Question) {
	for _, l := range landings(c) {
		questions = append(questions, l.question)
	}
	return questions
}

func (l landing) read(c *gate.Case) (base, error) {
	var b base
	err := c.Facts.Answer(l.question, &b)
	if b.BaseRepository != nil {
		b.repository = *b.BaseRepository
	}
	return b, err
}

// endedBy returns the pull request that ended the base. GitHub itself rejects the merge of one that is not open.
func (b base) endedBy() (stack.PullRequest, bool) {
	if b.Number != 0 && b.State != "OPEN" {
		return stack.PullRequest{}, false
	}
	return b.ended(b.Ref)
}

// learnProtection reads the rules of each base that seems to have ended, since one that may not be deleted is to last.
func learnProtection(ctx context.Context, c *gate.Case, source gate.Source) {
	var branches []owners.Branch
	for _, l := range landings(c) {
		b, err := l.read(c)
		if _, isOver := b.endedBy(); err == nil && isOver {
			branches = append(branches, owners.Branch{Repo: c.PlaceOf(l.action).Name, Name: b.Ref.Name})
		}
	}
	if len(branches) > 0 {
		maps.Copy(c.Facts.Rules, owners.NewResolver(c.Write.Site, source.Client()).Rules(ctx, branches))
	}
}

// mergedBase finds a merge into a branch whose own pull request has merged, from where nothing takes the work on.
func mergedBase(c *gate.Case) (found []gate.Finding) {
	for _, l := range landings(c) {
		home := c.PlaceOf(l.action).Name
		b, err := l.read(c)
		if err != nil {
			found = append(found, unread(decision.BrokenStack, home, "the branch that this merges into", err)...)
			continue
		}
		own, isOver := b.endedBy()
		if !isOver || c.Facts.Rules[owners.Branch{Repo: home, Name: b.Ref.Name}].Delete {
			continue
		}

		merged := "this"
		ways := decision.Advise("With a new pull request open from " + b.Ref.Name + ", the same merge passes.")
		if b.Number != 0 {
			merged = fmt.Sprintf("%s#%d", home, b.Number)
			ways = []decision.Way{retargetWay(home, b.Number, b.successor(b.Ref))}
		}
		const format = "%s would merge into the branch %s, whose own pull request #%d has already merged, " +
			"so the work would not reach %s"
		reason := fmt.Sprintf(format, merged, b.Ref.Name, own.Number, own.BaseRefName)
		found = append(found, refuse(decision.BrokenStack, home, reason, ways...)...)
	}
	return found
}
