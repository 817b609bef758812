package process

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/process/internal/pb"
)

// maxErrorBytes leaves room for a panic's stack.
const maxErrorBytes = 4096

// instance is one lobby's brains in a shared process.
type instance struct {
	program   *program
	id        uint64
	session   *session // chosen by the first brain's options
	release   func() error
	questions []*pb.Question
}

func (i *instance) Attach(seat int, options brain.Options) (brain.Info, error) {
	if i.session == nil {
		held, err := i.program.sessionFor(options)
		if err != nil {
			return brain.Info{}, err
		}
		i.session, i.release = held.Value, held.Release
	}
	s := i.session
	deadline := s.newDeadline(startTimeout, "the plugin did not set up its brain")
	deadline.start()
	defer deadline.stop()
	reply, err := s.brains.Attach(s.ctx, &pb.AttachRequest{Instance: i.id, Setup: wire.AppendSetup(nil, seat, options)})
	if err != nil {
		return brain.Info{}, s.broke(err)
	}
	return wire.ReadHandshake(reply.GetHandshake())
}

func (i *instance) Decide(calls []*brain.Call) error {
	if i.session == nil {
		return errors.New("no brain is attached")
	}
	began := time.Now()
	i.questions = slices.Grow(i.questions[:0], len(calls))[:len(calls)]
	for n, call := range calls {
		if i.questions[n] == nil {
			i.questions[n] = &pb.Question{Instance: i.id}
		}
		i.questions[n].Observation = wire.AppendObservation(i.questions[n].Observation[:0], call)
	}
	answers, err := i.session.ask(i.questions)
	if err != nil {
		return err
	}
	return readAnswers(answers, calls, began)
}

// readAnswers shares the time that the plugin does not account for among the calls, as transport.
func readAnswers(answers []*pb.Answer, calls []*brain.Call, began time.Time) error {
	transport := time.Since(began)
	for n, answer := range answers {
		if text := answer.GetError(); text != "" {
			return errors.New(wire.Printable([]byte(text[:min(len(text), maxErrorBytes)])))
		}
		if err := wire.ReadAction(answer.GetAction(), calls[n]); err != nil {
			return err
		}
		claim := func(ns int64) time.Duration {
			took := min(max(time.Duration(ns), 0), transport)
			transport -= took
			return took
		}
		calls[n].Cost = brain.Cost{Observe: claim(answer.GetObserveNs()), Infer: claim(answer.GetInferNs()), Choose: claim(answer.GetChooseNs())}
	}
	for _, call := range calls {
		call.Cost.Start, call.Cost.Transport = began, transport/time.Duration(len(calls))
		began = began.Add(call.Cost.Total())
	}
	return nil
}

func (i *instance) Close() error {
	if i.session == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(i.session.ctx, i.program.options.Timeout)
	defer cancel()
	_, _ = i.session.brains.Release(ctx, &pb.ReleaseRequest{Instance: i.id}) // a dead process has nothing to release
	return i.release()
}
