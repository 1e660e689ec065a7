package wekapet.fast.functions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.functions.MultilayerPerceptron;
import weka.classifiers.functions.neural.NeuralConnection;
import weka.classifiers.functions.neural.NeuralNode;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;
import wekapet.reflect.Reflection;

/**
 * Repeats the pass over the training rows in MultilayerPerceptron.next, on the weights of Weka's
 * own nodes. Weka still prepares the rows, builds and validates the network, and stops it.
 */
public final class FastPerceptron {
  private final MultilayerPerceptron network;
  /** From the first hidden layer to the output layer. */
  private final SigmoidLayer[] layers;

  private final double[][] inputs;
  private final int[] labels;
  private final double[] weights;

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    MultilayerPerceptron network = (MultilayerPerceptron) stock;
    if (network.getGUI()
        || !network.getAutoBuild()
        || network.getResume()
        || !train.fitsDensely()) {
      return null;
    }
    Reflection.set(network, "m_instances", null);
    network.initializeClassifier(train.instances());
    Instances rows = Reflection.get(network, "m_instances");
    int firstRow = Reflection.get(network, "numInVal");
    double totalWeight = Reflection.get(network, "totalWeight");
    FastPerceptron trainer = new FastPerceptron(network, rows.subList(firstRow, rows.size()));
    // This leaves Weka's own epochs no row to train on.
    Reflection.set(network, "numInVal", rows.size());
    double error;
    int epoch = 0;
    do {
      error = trainer.trainOnEachRow(++epoch) / totalWeight;
      if (!Double.isFinite(error)) {
        // Weka starts again with a lower learning rate, or fails.
        throw new Unsuitable();
      }
    } while (network.next());
    Reflection.set(network, "numInVal", firstRow);
    if (network.getValidationSetSize() == 0) {
      Reflection.set(network, "m_error", error);
    }
    network.done();
    return network;
  }

  private FastPerceptron(MultilayerPerceptron network, List<Instance> rows) {
    this.network = network;
    inputs = rows.stream().map(FastPerceptron::inputsOf).toArray(double[][]::new);
    labels = rows.stream().mapToInt(row -> (int) row.classValue()).toArray();
    weights = rows.stream().mapToDouble(Instance::weight).toArray();
    List<SigmoidLayer> found = new ArrayList<>();
    NeuralConnection[] nodes = Reflection.<NeuralConnection[]>get(network, "m_outputs");
    nodes = Arrays.stream(nodes).map(end -> end.getInputs()[0]).toArray(NeuralConnection[]::new);
    while (nodes.length > 0 && nodes[0] instanceof NeuralNode) {
      found.add(0, new SigmoidLayer(Arrays.copyOf(nodes, nodes.length, NeuralNode[].class)));
      nodes = Arrays.copyOf(nodes[0].getInputs(), nodes[0].getNumInputs());
    }
    if (nodes.length == 0) {
      throw new Unsuitable();
    }
    layers = found.toArray(new SigmoidLayer[0]);
  }

  /** A missing value counts as zero. */
  private static double[] inputsOf(Instance row) {
    double[] values = DenseInputs.of(row);
    for (int i = 1; i < values.length; i++) {
      values[i] = Double.isNaN(values[i]) ? 0 : values[i];
    }
    return values;
  }

  /** Returns the weighted sum of the rows' mean squared errors. */
  private double trainOnEachRow(int epoch) {
    double error = 0;
    for (int row = 0; row < inputs.length; row++) {
      Gateway.stopIfAbandoned();
      double rate = network.getLearningRate() * weights[row];
      error += trainOn(row, network.getDecay() ? rate / epoch : rate) * weights[row];
    }
    return error;
  }

  private double trainOn(int row, double rate) {
    double[] signal = inputs[row];
    for (SigmoidLayer layer : layers) {
      signal = layer.activate(signal);
    }
    double error = layers[layers.length - 1].compareWith(labels[row]);
    for (int at = layers.length - 1; at >= 0; at--) {
      if (at > 0) {
        layers[at - 1].takeErrorsFrom(layers[at]);
      }
      layers[at].learn(at > 0 ? layers[at - 1].outputs : inputs[row], rate, network.getMomentum());
    }
    return error;
  }
}
