package review

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	// A batch sits out a rate limit this long, this often in a row. Past that it stops.
	maxLimitWait  = 2 * time.Minute
	maxLimitWaits = 3
	// The gate keeps what it has looked up for a minute, which is more than this many rows take.
	rowsPerLookUp = 25
)

// A rowStep is a row of a batch that has been checked.
type rowStep struct {
	line     int
	result   Result // what was done before the batch began
	mayWrite bool
	do       func(*Result) error // does what is left, and may be called again
}

// runRows carries the steps out in order.
func (c *Client) runRows(ctx context.Context, steps []rowStep, report func(Result)) error {
	var (
		unchanged []string // lines
		rejection error
	)
	for i, step := range steps {
		if i%rowsPerLookUp == 0 {
			c.expect(ctx, steps[i:min(i+rowsPerLookUp, len(steps))])
		}
		c.tell("row %d of %d", i+1, len(steps))
		err := c.outlastLimits(ctx, func() error { return step.do(&step.result) })
		report(step.result)
		if errors.As(err, new(rejectedResolve)) {
			unchanged, rejection = append(unchanged, strconv.Itoa(step.line)), err
		} else if err != nil {
			return fmt.Errorf("the batch stopped at line %d, after %d of %d rows, and a rerun finishes it: %w",
				step.line, i, len(steps), err)
		}
	}
	if rejection != nil {
		return fmt.Errorf("%w; that holds for the threads of these lines of the batch: %s",
			rejection, strings.Join(unchanged, ", "))
	}
	return nil
}

func (c *Client) expect(ctx context.Context, steps []rowStep) {
	var ids []string
	for _, step := range steps {
		if step.mayWrite {
			ids = append(ids, step.result.Thread.id)
		}
	}
	// The guard asks GitHub by itself, and not through this client.
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	c.guard.Expect(ctx, c.site, ids)
}

// outlastLimits runs job again after a short rate limit. GitHub turns a request
// away at a limit without carrying it out, so nothing is done twice.
func (c *Client) outlastLimits(ctx context.Context, job func() error) error {
	for waits := 0; ; waits++ {
		err := job()
		wait, limited := limitWait(err)
		if !limited || wait > maxLimitWait || waits == maxLimitWaits {
			return err
		}
		c.tell("waiting %s for GitHub's rate limit", wait.Round(time.Second))
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}
