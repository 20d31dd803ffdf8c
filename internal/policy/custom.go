package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/safegh/safegh/internal/decision"
)

// A Custom is a rule for the hook, from any of the policy's files. It applies to a run of
// Program that has each of Words among its arguments.
type Custom struct {
	Program string
	Words   []string
	Verdict decision.Verdict
	Message string
	Origin
}

func (p *Policy) readCustom(doc *document) error {
	return doc.eachTable("custom", func(table map[string]any, fault func(error, ...string) error) error {
		rule := Custom{Origin: doc.origin()}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			var err error
			switch key {
			case "program":
				rule.Program, err = asString(table[key])
			case "message":
				rule.Message, err = asString(table[key])
			case "verdict":
				rule.Verdict, err = decision.ParseVerdict(fmt.Sprint(table[key]))
			case "words":
				rule.Words, err = asStrings(table[key])
			default:
				err = errors.New("unknown key; the keys are program, words, verdict and message")
			}
			if err != nil {
				return fault(err, key)
			}
		}
		if rule.Program == "" {
			return fault(errors.New("it needs a program"))
		}
		if doc.inCheckout && rule.Verdict == decision.Allow {
			p.Notes = append(p.Notes, fault(errLoosens, "verdict").Error())
		} else {
			p.Custom = append(p.Custom, rule)
		}
		return nil
	})
}

// An Origin says which file holds a rule.
type Origin struct {
	checkoutFile string // empty for the user's and the floor
	inFloor      bool
}

func (d *document) origin() Origin {
	if d.inCheckout {
		return Origin{checkoutFile: d.path}
	}
	return Origin{inFloor: d.inFloor}
}

// File returns the file's path.
func (o Origin) File() string {
	if o.inFloor {
		return FloorPath
	}
	return cmp.Or(o.checkoutFile, Path())
}

// InCheckout reports whether the file is a checkout's, which anyone may have written.
func (o Origin) InCheckout() bool { return o.checkoutFile != "" }

// SetBy says who set the rule and where, as a hint.
func (o Origin) SetBy() string {
	if o.inFloor {
		return setByFloor
	}
	if o.InCheckout() {
		return "The checkout set this rule, in " + o.checkoutFile
	}
	return "The user set this rule, in " + Path()
}
