package process

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/dugout-bots/dugout/runtime/process/internal/pb"
)

// spareStreamLife is how long an unused stream stays open. In some gRPC servers each holds a thread.
const spareStreamLife = time.Second

// stream carries one lobby's decisions at a time.
type stream struct {
	pb.Brains_DecideClient
	cancel    context.CancelFunc
	deadline  *deadline
	request   pb.DecideRequest
	idleSince time.Time
}

// ask returns an answer for each question. It has a stream to itself, so it waits for no other lobby.
func (s *session) ask(questions []*pb.Question) ([]*pb.Answer, error) {
	stream := s.takeStream()
	stream.deadline.start()
	answers, err := s.exchange(stream, questions)
	stream.deadline.stop()
	if err != nil {
		return nil, s.broke(err)
	}
	s.returnStream(stream)
	return answers, nil
}

func (s *session) exchange(stream *stream, questions []*pb.Question) (_ []*pb.Answer, err error) {
	if stream.Brains_DecideClient == nil {
		var ctx context.Context
		ctx, stream.cancel = context.WithCancel(s.ctx)
		stream.Brains_DecideClient, err = s.brains.Decide(ctx, grpc.MaxCallRecvMsgSize(maxBatchBytes))
		if err != nil {
			return nil, err
		}
	}
	stream.request.Questions = questions
	if err := stream.Send(&stream.request); err != nil {
		return nil, err
	}
	response, err := stream.Recv()
	if err == nil && len(response.GetAnswers()) != len(questions) {
		err = fmt.Errorf("the plugin gave %d answers to %d questions", len(response.GetAnswers()), len(questions))
	}
	return response.GetAnswers(), err
}

// takeStream returns the stream used last, or a new one that is not yet open.
func (s *session) takeStream() *stream {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.idle) - 1
	if last < 0 {
		return &stream{deadline: s.newDeadline(s.program.options.Timeout, "the plugin did not answer")}
	}
	taken := s.idle[last]
	s.idle = s.idle[:last]
	return taken
}

func (s *session) returnStream(returned *stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	returned.idleSince = time.Now()
	s.idle = append(s.idle, returned)
	if oldest := s.idle[0]; returned.idleSince.Sub(oldest.idleSince) > spareStreamLife {
		oldest.cancel()
		s.idle = slices.Delete(s.idle, 0, 1)
	}
}
