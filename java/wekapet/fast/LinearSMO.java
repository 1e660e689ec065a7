package wekapet.fast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.PolyKernel;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;
import weka.filters.unsupervised.attribute.Normalize;
import weka.filters.unsupervised.attribute.ReplaceMissingValues;
import weka.filters.unsupervised.attribute.Standardize;

/** SMO whose pairs are solved on shared sparse rows. Filters and calibration are Weka's. */
final class LinearSMO extends SMO {
  private static final long serialVersionUID = 1;

  static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (!(stock.getClass() == SMO.class)) {
      return null;
    }
    Instances rows = train.instances();
    boolean usual = rows.classIndex() == rows.numAttributes() - 1;
    Classifier twin = usual && rows.stream().noneMatch(Instance::classIsMissing) ? twinOf((SMO) stock) : null;
    if (twin != null) {
      twin.buildClassifier(rows);
    }
    return twin;
  }

  static SMO twinOf(SMO stock) throws Exception {
    if (stock.getKernel().getClass() != PolyKernel.class) {
      return null;
    }
    PolyKernel kernel = (PolyKernel) stock.getKernel();
    if (kernel.getExponent() != 1
        || kernel.getUseLowerOrder()
        || stock.getChecksTurnedOff()
        || stock.getNumFolds() > 0
        || !(stock.getC() > 0)
        || !Utils.toCommandLine(stock.getCalibrator())
            .equals(Utils.toCommandLine(new Logistic()))) {
      return null;
    }
    SMO twin = new LinearSMO();
    twin.setC(stock.getC());
    twin.setToleranceParameter(stock.getToleranceParameter());
    twin.setEpsilon(stock.getEpsilon());
    twin.setFilterType(stock.getFilterType());
    twin.setBuildCalibrationModels(stock.getBuildCalibrationModels());
    twin.setRandomSeed(stock.getRandomSeed());
    return twin;
  }

  @Override
  public void buildClassifier(Instances train) throws Exception {
    getCapabilities().testWithFail(train);
    Instances data = numeric(train);
    m_classIndex = data.classIndex();
    m_classAttribute = data.classAttribute();
    m_KernelIsLinear = true;
    SparseRows rows = new SparseRows(data);
    int classes = data.numClasses();
    int[][] members = new int[classes][];
    Arrays.setAll(
        members,
        label ->
            IntStream.range(0, data.size())
                .filter(row -> data.instance(row).classValue() == label)
                .toArray());
    Random random = new Random(m_randomSeed);
    m_classifiers = new BinarySMO[classes][classes];
    for (int one = 0; one < classes; one++) {
      for (int other = one + 1; other < classes; other++) {
        int[] both =
            IntStream.concat(Arrays.stream(members[one]), Arrays.stream(members[other])).toArray();
        m_classifiers[one][other] =
            new Pair(data, rows, BayesErrors.shuffled(both, random), one, other);
      }
    }
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    int classes = m_classifiers.length;
    if (!m_fitCalibratorModels || classes <= 2) {
      return super.distributionForInstance(row);
    }
    for (Filter filter : new Filter[] {m_Missing, m_NominalToBinary, m_Filter}) {
      if (filter != null) {
        filter.input(row);
        filter.batchFinished();
        row = filter.output();
      }
    }
    double[] cells = row.toDoubleArray();
    double[] sizes = new double[classes * (classes - 1) / 2];
    double[] odds = new double[sizes.length];
    for (int one = 0, pair = 0; one < classes; one++) {
      for (int other = one + 1; other < classes; other++, pair++) {
        ((Pair) m_classifiers[one][other]).vote(cells, sizes, odds, pair);
      }
    }
    return Coupling.solve(classes, sizes, odds);
  }

  private Instances numeric(Instances train) throws Exception {
    Instances data = new Instances(train);
    data.removeIf(row -> row.weight() <= 0);
    if (data.isEmpty()) {
      throw new FastPaths.Unsuitable();
    }
    m_Missing = new ReplaceMissingValues();
    data = through(m_Missing, data);
    if (data.numAttributes() > 1 && hasNominalInput(data)) {
      m_NominalToBinary = new NominalToBinary();
      data = through(m_NominalToBinary, data);
    }
    if (m_filterType != FILTER_NONE) {
      m_Filter = m_filterType == FILTER_NORMALIZE ? new Normalize() : new Standardize();
      data = through(m_Filter, data);
    }
    return data;
  }

  private static boolean hasNominalInput(Instances data) {
    return IntStream.range(0, data.classIndex()).anyMatch(i -> data.attribute(i).isNominal());
  }

  private static Instances through(Filter filter, Instances data) throws Exception {
    filter.setInputFormat(data);
    return Filter.useFilter(data, filter);
  }

  private final class Pair extends BinarySMO {
    private static final long serialVersionUID = 1;

    Pair(Instances data, SparseRows rows, int[] rowOf, int negative, int positive)
        throws Exception {
      if (rowOf.length == 0) {
        return;
      }
      double[] sign = new double[rowOf.length];
      double[] limit = new double[rowOf.length];
      for (int point = 0; point < rowOf.length; point++) {
        Instance row = data.instance(rowOf[point]);
        sign[point] = row.classValue() == positive ? 1 : -1;
        limit[point] = m_C * row.weight();
        m_sumOfWeights += row.weight();
      }
      double[] normal = new double[rows.width];
      if (Arrays.stream(sign).allMatch(value -> value == sign[0])) {
        m_b = -sign[0];
      } else {
        PairSolver solver = new PairSolver(rows, rowOf, sign, limit, m_tol, m_eps, m_Del);
        m_b = solver.solve();
        normal = solver.normal;
      }
      keep(normal);
      if (m_fitCalibratorModels) {
        Instances outputs = outputHeader(data.classAttribute(), negative, positive);
        for (int point = 0; point < rowOf.length; point++) {
          double[] values = {rows.dot(rowOf[point], normal) - m_b, sign[point] > 0 ? 1 : 0};
          outputs.add(new DenseInstance(data.instance(rowOf[point]).weight(), values));
        }
        m_calibrationDataHeader = new Instances(outputs, 0);
        this.m_calibrator = new Logistic();
        this.m_calibrator.buildClassifier(outputs);
      }
    }

    private void keep(double[] normal) {
      m_sparseIndices = IntStream.range(0, normal.length).filter(i -> normal[i] != 0).toArray();
      m_sparseWeights = Arrays.stream(m_sparseIndices).mapToDouble(i -> normal[i]).toArray();
    }

    private Instances outputHeader(Attribute classes, int negative, int positive) {
      ArrayList<Attribute> attributes = new ArrayList<>();
      attributes.add(new Attribute("pred"));
      attributes.add(
          new Attribute("class", Arrays.asList(classes.value(negative), classes.value(positive))));
      Instances outputs = new Instances("data", attributes, 0);
      outputs.setClassIndex(1);
      return outputs;
    }

    /** Enters this pair's training weight and its probability for the first of its classes. */
    void vote(double[] cells, double[] sizes, double[] odds, int at) throws Exception {
      if (m_sparseIndices == null) {
        return;
      }
      double sum = 0;
      for (int i = 0; i < m_sparseIndices.length; i++) {
        sum += cells[m_sparseIndices[i]] * m_sparseWeights[i];
      }
      Instance output = new DenseInstance(1, new double[] {sum - m_b, Double.NaN});
      output.setDataset(m_calibrationDataHeader);
      odds[at] = this.m_calibrator.distributionForInstance(output)[0];
      sizes[at] = m_sumOfWeights;
    }
  }
}
