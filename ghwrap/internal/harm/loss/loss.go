// Package loss holds the rules on what cannot easily be had back: lost-text and irreversible.
package loss

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/owners"
)

// Checks returns the checks in their order.
func Checks() []gate.Check {
	return []gate.Check{
		{Rule: eachAction(notTheLast), Asks: askOfEach(lastQuestions), Learn: learnLast},
		asking(lostText, textQuestions),
		asking(irreversible, deletionQuestions),
	}
}

type (
	// A judge returns what is wrong with one action of a write, or nil.
	judge func(*gate.Case, write.Action) *decision.Decision
	// An asker returns what a judge needs to know of one action.
	asker func(*gate.Case, write.Action) []owners.Question
)

func asking(rule judge, asks asker) gate.Check {
	learn := func(ctx context.Context, c *gate.Case, source gate.Source) {
		for _, q := range askOfEach(asks)(c) {
			confirmAbsence(ctx, c, source, q)
		}
	}
	return gate.Check{Rule: eachAction(rule), Asks: askOfEach(asks), Learn: learn}
}

func eachAction(rule judge) gate.Rule {
	return func(c *gate.Case) (found []gate.Finding) {
		for _, a := range c.Write.Actions {
			refusal := rule(c, a)
			if refusal == nil {
				continue
			}
			target := c.PlaceOf(a).Name
			if target.Owner != "" {
				refusal = refusal.Offer(decision.ByGrant("The user can allow it", target.String(), "--rule", refusal.Rule))
			}
			found = append(found, gate.On(target, refusal)...)
		}
		return found
	}
}

func askOfEach(asks asker) func(*gate.Case) []owners.Question {
	return func(c *gate.Case) (questions []owners.Question) {
		for _, a := range c.Write.Actions {
			questions = append(questions, asks(c, a)...)
		}
		return questions
	}
}

// confirmAbsence asks again about what a REST path names, if GraphQL has not found it. The first question
// went by a legacy ID, which GitHub has deprecated, so only REST can say that the write would find nothing.
func confirmAbsence(ctx context.Context, c *gate.Case, source gate.Source, q owners.Question) {
	byLegacyID := c.Write.API == write.REST && q.About.Node != "" && q.Of == owners.Itself
	if !byLegacyID || !owners.IsNotFound(c.Facts.Answers[q].Err) {
		return
	}
	id, err := nodeAt(ctx, source.Client(), c.Write.URL)
	switch {
	case err != nil:
		c.Facts.Answers[q] = owners.Answer{Err: err}
	case id != "":
		again := owners.Question{About: owners.Subject{Node: id}, Fields: q.Fields}
		source.Ask(ctx, again)
		c.Facts.Answers[q] = c.Facts.Answers[again]
	}
}

// nodeAt returns the ID of what REST has at an address, or "" if it has nothing there.
func nodeAt(ctx context.Context, client *http.Client, address string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound {
		return "", nil
	}
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("GitHub answered %s", resp.Status)
	}
	var found struct {
		ID string `json:"node_id"`
	}
	err = json.NewDecoder(resp.Body).Decode(&found)
	return found.ID, err
}

// unknown returns the refusal of a rule that lacks a fact, or nil if the write will find nothing to change.
func unknown(rule, fact string, err error) *decision.Decision {
	if owners.IsNotFound(err) {
		return nil
	}
	return decision.Refuse(rule, fmt.Sprintf("%s could not be read: %v", fact, err))
}
