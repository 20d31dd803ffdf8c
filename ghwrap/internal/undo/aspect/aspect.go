// Package aspect knows, for each [record.Aspect], how to read its present value, how to put the
// earlier one back, and what stands in the way of that. It sends nothing itself.
//
// Ask [Question] in a lookup, and give the facts to [Value], [Obstacle] and [Restore]. A value that
// equals the change's Before is taken back already. One that is not its After was changed since.
package aspect

import (
	"errors"
	"fmt"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
	"github.com/safegh/safegh/owners"
)

// on is the value of whatever is present or switched on. Its opposite is "".
const on = record.On

// ErrImpossible marks an error of [Restore] which means that GitHub has no inverse for the change.
var ErrImpossible = errors.New("it cannot be taken back")

var errTooMany = errors.New("the list is too long to be sure")

// A Step is the one request that takes a change back: a GraphQL mutation if it has a Query, and otherwise REST.
type Step struct {
	Query     string
	Variables map[string]any

	Method string
	Path   string // below the API's root, with no leading slash
	Body   map[string]any

	Says string // what it does, with the value that will return; one line, safe for a terminal
}

// A row is all that is known about one aspect.
type row struct {
	reach owners.Reach
	// fields selects what value reads, and context what restore and obstacle need besides.
	// In both, $item stands for the change's item and $branch for its branch name, as GraphQL strings.
	fields, context string
	// goneIsOff means that a subject which does not exist has the value "".
	goneIsOff bool
	exactness takeback.Exactness
	value     func(n *node, c record.Change) (string, error)
	restore   func(n *node, c record.Change) (Step, error)
	obstacle  func(n *node, c record.Change, own func(nodeID string) bool) string // optional
}

var rows = map[record.Aspect]row{
	record.Title:          titleRow,
	record.Body:           bodyRow,
	record.Label:          labelRow,
	record.Assignee:       assigneeRow,
	record.Milestone:      milestoneRow,
	record.Base:           baseRow,
	record.State:          stateRow,
	record.Draft:          draftRow,
	record.Resolved:       resolvedRow,
	record.Lock:           lockRow,
	record.Pin:            pinRow,
	record.Reaction:       reactionRow,
	record.SubIssue:       subIssueRow,
	record.ProjectField:   projectFieldRow,
	record.AutoMerge:      autoMergeRow,
	record.Ref:            refRow,
	record.Posted:         postedRow,
	record.Opened:         openedRow,
	record.Reviewed:       reviewedRow,
	record.Merged:         mergedRow,
	record.RemovedComment: removedCommentRow,
	record.RemovedLabel:   removedLabelRow,
}

// Question asks for all that [Value], [Obstacle] and [Restore] need to know about c.
func Question(c record.Change) owners.Question {
	r := rows[c.Aspect]
	return r.question(owners.Subject{Node: c.Subject}, r.fields+" "+r.context, c.Item)
}

// QuestionAbout asks only for what [Value] needs.
func QuestionAbout(subject owners.Subject, a record.Aspect, item string) owners.Question {
	r := rows[a]
	return r.question(subject, r.fields, item)
}

func (r row) question(subject owners.Subject, fields, item string) owners.Question {
	return owners.Question{About: subject, Of: r.reach, Fields: "__typename id " + withItem(fields, item)}
}

// Value returns the present value of c's aspect, from the answer to q.
func Value(facts owners.Facts, q owners.Question, c record.Change) (string, error) {
	r, n, err := read(facts, q, c)
	switch {
	case r.goneIsOff && owners.IsNotFound(err):
		return "", nil
	case err != nil:
		return "", err
	}
	return r.value(n, c)
}

// Restore returns the step that puts c.Before back. The facts must answer [Question].
func Restore(c record.Change, facts owners.Facts) (Step, error) {
	r, n, err := read(facts, Question(c), c)
	if err != nil {
		return Step{}, err
	}
	return r.restore(n, c)
}

// Obstacle says why c must not be taken back even if its value is as the write left it, or returns "".
// The facts must answer [Question]. What own reports as made by the caller's own writes is no obstacle.
func Obstacle(c record.Change, facts owners.Facts, own func(nodeID string) bool) string {
	r, n, err := read(facts, Question(c), c)
	switch {
	case r.goneIsOff && owners.IsNotFound(err):
		return ""
	case owners.IsNotFound(err):
		return "it no longer exists"
	case err != nil:
		return "its present state cannot be read: " + err.Error()
	case r.obstacle == nil:
		return ""
	}
	return r.obstacle(n, c, own)
}

func read(facts owners.Facts, q owners.Question, c record.Change) (row, *node, error) {
	r, known := rows[c.Aspect]
	if !known {
		return row{}, nil, fmt.Errorf("%w: this version does not know the aspect %q", ErrImpossible, c.Aspect)
	}
	var n node
	err := facts.Answer(q, &n)
	return r, &n, err
}

// ExactnessOf says how much of a change of a can be taken back.
func ExactnessOf(a record.Aspect) takeback.Exactness { return rows[a].exactness }
