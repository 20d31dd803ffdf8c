package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/repo"
)

// A WriteRule is one [[writes]] entry. It applies to a write that has any of Kinds, on any of Repos.
type WriteRule struct {
	Kinds   kinds.Set
	Repos   []Target // none stands for all
	After   int64    // so many such writes pass in an hour
	Message string
	Origin

	verdict decision.Verdict
}

// subject words the writes that the entry applies to.
func (r *WriteRule) subject() string {
	words := r.Kinds.String()
	if r.Kinds == kinds.All {
		words = "all kinds"
	}
	var repos []string
	for _, target := range r.Repos {
		repos = append(repos, target.String())
	}
	if len(repos) > 0 {
		words += " on " + strings.Join(repos, ", ")
	}
	if r.After > 0 {
		words += fmt.Sprintf(" after %d in an hour", r.After)
	}
	return words
}

// WriteVerdict returns what an entry does to a write on target. A grant of write-policy lifts it.
// That rule's verdict in [rules] replaces the entry's own, though it cannot loosen a checkout's.
// Neither takes it below the floor.
func (p *Policy) WriteVerdict(entry WriteRule, target repo.Name) decision.Verdict {
	return min(p.ownWriteVerdict(entry, target), p.leastFor(entry))
}

// WriteSource returns the file that gives an entry the verdict which it has.
func WriteSource(p *Policy, entry WriteRule, verdict decision.Verdict) string {
	switch {
	case verdict == p.leastFor(entry):
		return FloorPath
	case verdict != entry.verdict:
		return p.ruleFiles[decision.WritePolicy]
	}
	return entry.File()
}

// leastFor returns the loosest verdict that the floor leaves to an entry.
func (p *Policy) leastFor(entry WriteRule) decision.Verdict {
	least, _ := p.least(decision.WritePolicy)
	if entry.inFloor {
		return min(least, entry.verdict)
	}
	return least
}

func (p *Policy) ownWriteVerdict(entry WriteRule, target repo.Name) decision.Verdict {
	set, isSet := p.rules[decision.WritePolicy]
	switch {
	case p.lifted(decision.WritePolicy, target):
		return decision.Allow
	case !isSet:
		return entry.verdict
	case entry.InCheckout():
		return min(set, entry.verdict)
	}
	return set
}

func (p *Policy) readWrites(doc *document) error {
	return doc.eachTable("writes", func(table map[string]any, fault func(error, ...string) error) error {
		entry := WriteRule{Kinds: kinds.All, Origin: doc.origin()}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if err := entry.set(key, table[key]); err != nil {
				return fault(err, key)
			}
		}
		switch {
		case entry.verdict != decision.Allow:
			p.Writes = append(p.Writes, entry)
		case doc.inCheckout:
			p.Notes = append(p.Notes, fault(errLoosens, "verdict").Error())
		default:
			return fault(errors.New(`"off" is not one of deny, ask, warn; an entry can only tighten`), "verdict")
		}
		return nil
	})
}

func (r *WriteRule) set(key string, value any) (err error) {
	switch key {
	case "kinds":
		r.Kinds = 0
		return eachOfSome(value, func(name string) error {
			kind, err := kinds.Parse(name)
			r.Kinds |= kind
			return err
		})
	case "repos":
		return eachOfSome(value, func(name string) error {
			target, err := ParseTarget(name)
			r.Repos = append(r.Repos, target)
			return err
		})
	case "after":
		var isWhole bool
		if r.After, isWhole = value.(int64); !isWhole || r.After < 0 {
			return errors.New("this must be a whole number from 0 up, without quotes, as in after = 10")
		}
	case "verdict":
		if r.verdict, err = decision.ParseVerdict(fmt.Sprint(value)); err != nil {
			return fmt.Errorf("%q is not one of deny, ask, warn", fmt.Sprint(value))
		}
	case "message":
		r.Message, err = asString(value)
	default:
		return errors.New("unknown key; the keys are kinds, repos, after, verdict and message, " +
			"and keys such as allow and login go above the first table")
	}
	return err
}

// eachOfSome calls use for each string of a list that may not be empty, which could be meant as all or as none.
func eachOfSome(value any, use func(string) error) error {
	texts, err := asStrings(value)
	if err != nil {
		return err
	}
	if len(texts) == 0 {
		return errors.New("the list is empty; without this key, the entry applies to all")
	}
	for _, text := range texts {
		if err := use(text); err != nil {
			return err
		}
	}
	return nil
}
