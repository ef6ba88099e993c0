//! The code of docs/tutorial.md.

use crate::on_each_back_end;

mod kernels {
    brook::include_br!("tutorial");
}

#[test]
fn first_kernel() {
    on_each_back_end(|cx| {
        let x = cx.stream_from(4, &[1.0, 2.0, 3.0, 4.0])?;
        let y = cx.stream_from(4, &[10.0, 20.0, 30.0, 40.0])?;
        let result = cx.stream(4)?;
        kernels::saxpy(2.0, &x, &y, &result)?;
        assert_eq!(result.to_vec()?, [12.0, 24.0, 36.0, 48.0]);
        Ok(())
    });
}

#[test]
fn reductions() {
    on_each_back_end(|cx| {
        let v = cx.stream_from(2, &[3.0, 4.0])?;
        let squares = cx.stream(2)?;
        kernels::multiply(&v, &v, &squares)?;
        assert_eq!(kernels::sum(&squares)?.sqrt(), 5.0);
        Ok(())
    });
}

#[test]
fn shapes() {
    on_each_back_end(|cx| {
        let matrix = cx.stream_from([2, 3], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
        let row = cx.stream_from([1, 3], &[1.0, 10.0, 100.0])?;
        let (products, column) = (cx.stream([2, 3])?, cx.stream([2, 1])?);
        kernels::multiply(&matrix, &row, &products)?; // the one row serves for both
        kernels::sum_into(&products, &column)?; // each row becomes one element
        assert_eq!(column.to_vec()?, [321.0, 654.0]);
        Ok(())
    });
}

#[test]
fn gathers() {
    on_each_back_end(|cx| {
        let rod = cx.stream_from(5, &[0.0, 0.0, 16.0, 0.0, 0.0])?;
        for _ in 0..2 {
            kernels::spread(&rod, &rod)?;
        }
        assert_eq!(rod.to_vec()?, [1.0, 4.0, 6.0, 4.0, 1.0]);
        Ok(())
    });
}
