// Stand-ins to compile specimens against.
package org.junit.experimental.runners;

public class Enclosed {}
