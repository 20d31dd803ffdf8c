package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/undo/aspect"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

// A result is what came of a write.
type result struct {
	sent       bool   // all of it was carried out; otherwise single mutations still may have been
	body       []byte // GitHub's answer
	readBackAt string // the link of what it made, if the answer was lost
}

// A reading is what one pass over a write has found.
type reading struct {
	c    *gate.Case
	mask func(string) string

	unasked    []owners.Question
	texts      []record.Text
	changes    []record.Change
	impossible []string
	words      []string // for the journal's line
	link       string

	// left holds the values that earlier mutations of the same request have set.
	left map[slot]string

	threads, seenThreads threadStates
	changedThreads       []string
}

// A slot is the place of one value.
type slot struct {
	subject string
	aspect  record.Aspect
	item    string
}

// A step is one mutation or REST request, being read.
type step struct {
	*reading
	action write.Action
	input  fields
	// about is what it is done to.
	about owners.Subject
	// answered is set once it is known to have been carried out, and payload is then its part of the answer.
	answered   bool
	payload    json.RawMessage
	readBackAt string
}

// read finds what a write does, as far as the facts and its result go. Before it is sent, got is nil.
func read(c *gate.Case, threads threadStates, got *result) *reading {
	r := &reading{c: c, mask: c.Masker(), left: map[slot]string{}, threads: threads, seenThreads: threadStates{}}
	if c.Write.API == write.GraphQL {
		r.readMutations(got)
	} else {
		r.readRequest(got)
	}
	r.addOtherTexts()
	return r
}

var errUnasked = errors.New("it was not looked up")

// need reports whether a question has been asked, and otherwise notes it for the next lookup.
func (r *reading) need(q owners.Question) (asked bool) {
	if _, asked = r.c.Facts.Answers[q]; !asked {
		r.unasked = append(r.unasked, q)
	}
	return asked
}

// ask decodes the answer to a question. A step puts all its questions before it gives up on any.
func (r *reading) ask(q owners.Question, answer any) error {
	if q.About == (owners.Subject{}) {
		return errors.New("the write does not name it")
	}
	if !r.need(q) {
		return errUnasked
	}
	return r.c.Facts.Answer(q, answer)
}

// A thing is a node, by the ID that GitHub itself gives it.
type thing struct {
	Type    string `json:"__typename"`
	ID, URL string
}

const thingFields = "__typename id ...on Issue{url} ...on PullRequest{url} ...on Discussion{url}" +
	" ...on IssueComment{url} ...on PullRequestReview{url} ...on PullRequestReviewComment{url}" +
	" ...on CommitComment{url} ...on DiscussionComment{url} ...on Release{url}"

// subject identifies what the step is done to, which is also where its link leads.
func (s *step) subject() (t thing, err error) {
	err = s.ask(owners.Question{About: s.about, Fields: thingFields}, &t)
	s.linkTo(t.URL)
	return t, err
}

func (r *reading) linkTo(url string) {
	if r.link == "" {
		r.link = url
	}
}

// where names the step's subject for people.
func (s *step) where() string { return placeOf(s.c, s.action).String() }

// set notes that the step gives an aspect of its subject a value.
func (s *step) set(a record.Aspect, item, after string) {
	if c, known := s.earlier(a, item); known {
		c.After = after
		s.add(c)
	}
}

// earlier returns a change that lacks only its new value, or notes that the earlier one is not known.
func (s *step) earlier(a record.Aspect, item string) (c record.Change, known bool) {
	t, unidentified := s.subject()
	c = record.Change{Subject: t.ID, Aspect: a, Item: item}
	before, err := s.value(c)
	if err != nil || unidentified != nil {
		s.unknown(a, unidentified, err)
		return c, false
	}
	c.Before = before
	return c, true
}

// value returns what an aspect of the step's subject was before the request.
func (s *step) value(c record.Change) (string, error) {
	q := aspect.QuestionAbout(s.about, c.Aspect, c.Item)
	if err := s.ask(q, new(any)); err != nil {
		return "", err
	}
	return aspect.Value(s.c.Facts, q, c)
}

// unknown notes that a change cannot be taken back, for the first of errs that is one.
func (s *step) unknown(a record.Aspect, errs ...error) {
	cause := errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	s.cannot(fmt.Sprintf("%s: the earlier state is not known (%v)", a, cause), string(a)+" changed")
}

// cannot notes a part of the write that has no inverse, and its words for the journal.
func (s *step) cannot(why, words string) {
	s.impossible = append(s.impossible, s.mask(why))
	s.words = append(s.words, words)
}

// add notes a change, unless it changes nothing.
func (s *step) add(c record.Change) {
	at := slot{subject: c.Subject, aspect: c.Aspect, item: c.Item}
	if value, isSet := s.left[at]; isSet {
		c.Before = value
	}
	s.left[at], c.Where = c.After, s.where()
	if c.Before == c.After {
		return
	}
	s.addTextOf(c)
	if s.holdsCredential(c) {
		s.cannot(fmt.Sprintf("%s: the text holds a credential, and so was not kept", c.Aspect), s.describe(c))
		return
	}
	s.changes = append(s.changes, c)
	s.words = append(s.words, s.describe(c))
}

func (r *reading) holdsCredential(c record.Change) bool {
	texts := []string{c.Item, c.Before, c.After}
	for _, text := range c.Extra {
		texts = append(texts, text)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return r.mask(text) != text })
}

// addTextOf keeps both sides of a text that is edited or deleted.
func (r *reading) addTextOf(c record.Change) {
	field := "body"
	switch c.Aspect {
	case record.Body, record.RemovedComment:
	case record.Title:
		field = "title"
	default:
		return
	}
	r.texts = append(r.texts, record.Text{Field: field, Before: new(r.mask(c.Before)), After: r.mask(c.After)})
}

// addOtherTexts keeps the words for people that no edit accounts for. Files and plain values are not kept.
func (r *reading) addOtherTexts() {
	edits := map[record.Text]int{}
	for _, text := range r.texts {
		edits[record.Text{Field: text.Field, After: text.After}]++
	}
	for _, sent := range r.c.Write.Texts {
		if sent.Form != write.Message && sent.Form != write.Prose {
			continue
		}
		text := record.Text{Field: sent.Field, After: r.mask(sent.Value)}
		if edits[text] > 0 {
			edits[text]--
		} else {
			r.texts = append(r.texts, text)
		}
	}
}

func onOff(on bool) string {
	if on {
		return record.On
	}
	return ""
}
