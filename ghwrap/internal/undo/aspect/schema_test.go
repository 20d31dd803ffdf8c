package aspect

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

const hostile = "\"}){x} $item $branch \\ \x1b[2J\nmutation{"

func TestQuestionsFitTheSchema(t *testing.T) {
	for a := range rows {
		c := record.Change{Subject: "ID", Aspect: a, Item: hostile}
		for _, q := range []owners.Question{Question(c), QuestionAbout(owners.Subject{Node: "ID"}, a, hostile)} {
			root := `node(id:"ID")`
			if q.Of == owners.Home {
				root = `repository(owner:"acme",name:"widgets")`
			}
			if _, errs := gqlparser.LoadQueryWithRules(fakegithub.Schema(), "{"+root+"{"+q.Fields+"}}", nil); errs != nil {
				t.Errorf("%s: %v", a, errs)
			}
		}
	}
}

func TestStepsFitTheSchema(t *testing.T) {
	conversations := []string{issue, pullRequest, discussion}
	comments := []string{issueComment, reviewComment, discussionComment, commitComment}
	onOrOff := []string{"", on}
	tests := map[record.Aspect]struct {
		types, befores []string
		item           string
	}{
		record.Title:          {types: append([]string{release, milestone}, conversations...), befores: []string{hostile}},
		record.Body:           {types: append([]string{issue, pullRequest, discussion, review, release, milestone}, comments...), befores: []string{"", hostile}},
		record.Label:          {types: conversations, befores: onOrOff, item: hostile},
		record.Assignee:       {types: []string{issue, pullRequest}, befores: onOrOff, item: hostile},
		record.Milestone:      {types: []string{issue, pullRequest}, befores: []string{"", "M_1"}},
		record.Base:           {types: []string{pullRequest}, befores: []string{hostile}},
		record.State:          {types: conversations, befores: []string{"OPEN", "CLOSED", "CLOSED:DUPLICATE"}},
		record.Draft:          {types: []string{pullRequest}, befores: onOrOff},
		record.Resolved:       {types: []string{reviewThread}, befores: onOrOff},
		record.Lock:           {types: conversations, befores: []string{"", on, "TOO_HEATED"}},
		record.Pin:            {types: []string{issue}, befores: onOrOff},
		record.Reaction:       {types: comments, befores: onOrOff, item: "THUMBS_UP"},
		record.SubIssue:       {types: []string{issue}, befores: onOrOff, item: "I_2"},
		record.ProjectField:   {types: []string{"ProjectV2Item"}, befores: []string{"", `{"number":1.5}`, `{"text":"\u001b"}`}, item: "F_1"},
		record.AutoMerge:      {types: []string{pullRequest}, befores: []string{"", "SQUASH"}},
		record.Ref:            {types: []string{"Repository"}, befores: []string{"", fakegithub.HeadCommit}, item: hostile},
		record.Posted:         {types: comments, befores: []string{""}},
		record.Opened:         {types: conversations, befores: []string{""}},
		record.Reviewed:       {types: []string{review}, befores: []string{""}},
		record.Merged:         {types: []string{pullRequest}, befores: []string{""}},
		record.RemovedComment: {types: append([]string{reviewThread}, conversations...), befores: []string{hostile}},
		record.RemovedLabel:   {types: []string{"Repository"}, befores: []string{on}, item: hostile},
	}
	for a := range rows {
		test, isTested := tests[a]
		if !isTested {
			t.Errorf("%s is not tested", a)
		}
		if ExactnessOf(a) == "" {
			t.Errorf("%s does not say how exactly it is taken back", a)
		}
		for _, typeName := range test.types {
			for _, before := range test.befores {
				c := record.Change{Subject: "ID", Aspect: a, Item: test.item, Before: before, After: on}
				facts := answered(c, `{"__typename":"`+typeName+`","project":{"id":"P"},"repository":{"nameWithOwner":"acme/widgets","label":{"id":"L"}}}`)
				step, err := Restore(c, facts)
				if err = errors.Join(err, check(step)); err != nil {
					t.Errorf("%s of a %s, to %q: %v", a, typeName, before, err)
				}
			}
		}
	}
}

func check(step Step) error {
	switch {
	case step.Says == "" || strings.ContainsAny(step.Says, "\x1b\n"):
		return errors.New("it is badly described: " + step.Says)
	case strings.Contains(step.Query+step.Path, "$item"):
		return errors.New("the user's text is outside the variables")
	case step.Query == "" && strings.HasPrefix(step.Path, "repos/acme/widgets/"):
		return nil
	}
	doc, errs := gqlparser.LoadQueryWithRules(fakegithub.Schema(), step.Query, nil)
	if errs != nil {
		return errs
	}
	_, err := validator.VariableValues(fakegithub.Schema(), doc.Operations[0], step.Variables)
	return err
}

func answered(c record.Change, data string) owners.Facts {
	return owners.Facts{Answers: map[owners.Question]owners.Answer{Question(c): {Data: json.RawMessage(data)}}}
}

func TestACutListGivesNoValue(t *testing.T) {
	for a, field := range map[record.Aspect]string{
		record.Label: "labels", record.Assignee: "assignees", record.SubIssue: "subIssues", record.ProjectField: "fieldValues",
	} {
		c := record.Change{Subject: "ID", Aspect: a, Item: "x"}
		if _, err := Value(answered(c, `{"`+field+`":{"totalCount":101,"nodes":[{}]}}`), Question(c), c); !errors.Is(err, errTooMany) {
			t.Errorf("%s: got %v", a, err)
		}
	}
}
