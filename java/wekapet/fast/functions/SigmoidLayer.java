package wekapet.fast.functions;

import java.util.Arrays;
import weka.classifiers.functions.neural.NeuralNode;

/**
 * Repeats SigmoidUnit for the nodes of one layer. In Weka a node's first weight is its threshold,
 * so every array of signals here starts with a one, and node n's signal is at n + 1.
 */
final class SigmoidLayer {
  private static final double SATURATED = 45;

  final double[] outputs;

  private final double[] errors;
  /** By node. These are the nodes' own arrays. */
  private final double[][] weights;

  private final double[][] lastChanges;

  SigmoidLayer(NeuralNode[] nodes) {
    weights = Arrays.stream(nodes).map(NeuralNode::getWeights).toArray(double[][]::new);
    lastChanges = Arrays.stream(nodes).map(NeuralNode::getChangeInWeights).toArray(double[][]::new);
    outputs = new double[nodes.length + 1];
    outputs[0] = 1;
    errors = new double[outputs.length];
  }

  double[] activate(double[] inputs) {
    for (int node = 0; node < weights.length; node += 4) {
      sumFour(node, inputs);
    }
    for (int at = 1; at < outputs.length; at++) {
      double sum = outputs[at];
      outputs[at] = sum < -SATURATED ? 0 : sum > SATURATED ? 1 : 1 / (1 + Math.exp(-sum));
    }
    return outputs;
  }

  /**
   * Each sum must keep Weka's order, so it waits for every addition. Four sums side by side keep
   * the processor busy meanwhile. Past the end of the layer, the last node is summed again.
   */
  private void sumFour(int first, double[] inputs) {
    int second = Math.min(first + 1, weights.length - 1);
    int third = Math.min(first + 2, weights.length - 1);
    int fourth = Math.min(first + 3, weights.length - 1);
    double[] a = weights[first];
    double[] b = weights[second];
    double[] c = weights[third];
    double[] d = weights[fourth];
    double sumA = a[0];
    double sumB = b[0];
    double sumC = c[0];
    double sumD = d[0];
    for (int i = 1; i < inputs.length; i++) {
      double input = inputs[i];
      sumA += input * a[i];
      sumB += input * b[i];
      sumC += input * c[i];
      sumD += input * d[i];
    }
    outputs[first + 1] = sumA;
    outputs[second + 1] = sumB;
    outputs[third + 1] = sumC;
    outputs[fourth + 1] = sumD;
  }

  /** Finds the errors of an output layer, and returns their mean square. */
  double compareWith(int label) {
    double squares = 0;
    for (int at = 1; at < outputs.length; at++) {
      double miss = (at == label + 1 ? 1 : 0) - outputs[at];
      squares += miss * miss;
      errors[at] = miss * (outputs[at] * (1 - outputs[at]));
    }
    return squares / weights.length;
  }

  /** Finds the errors of a hidden layer. The next layer must not have learnt from this row yet. */
  void takeErrorsFrom(SigmoidLayer next) {
    double[] sums = errors;
    Arrays.fill(sums, 0);
    for (int node = 0; node < next.weights.length; node++) {
      double error = next.errors[node + 1];
      double[] outgoing = next.weights[node];
      for (int at = 1; at < sums.length; at++) {
        sums[at] += error * outgoing[at];
      }
    }
    for (int at = 1; at < sums.length; at++) {
      sums[at] *= outputs[at] * (1 - outputs[at]);
    }
  }

  void learn(double[] inputs, double rate, double momentum) {
    for (int node = 0; node < weights.length; node++) {
      double step = rate * errors[node + 1];
      double[] own = weights[node];
      double[] changes = lastChanges[node];
      for (int i = 0; i < inputs.length; i++) {
        double change = step * inputs[i] + momentum * changes[i];
        own[i] += change;
        changes[i] = change;
      }
    }
  }
}
